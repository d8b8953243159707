// TH's storage of the element type that `real` and `Real` name. It is read once for each.
typedef struct THStorage { real *data; ptrdiff_t size; int refcount; char flag; } THStorage;

TH_API THStorage *THStorage_(new)(void), *THStorage_(newWithSize)(ptrdiff_t), *THStorage_(newWithData)(real *, ptrdiff_t);
TH_API void THStorage_(retain)(THStorage *), THStorage_(free)(THStorage *);
TH_API THStorage *THStorage_(newWithSize1)(real), *THStorage_(newWithSize2)(real, real);
TH_API THStorage *THStorage_(newWithSize3)(real, real, real), *THStorage_(newWithSize4)(real, real, real, real);
TH_API real *THStorage_(data)(const THStorage *), THStorage_(get)(const THStorage *, ptrdiff_t);
TH_API ptrdiff_t THStorage_(size)(const THStorage *);
TH_API void THStorage_(set)(THStorage *, ptrdiff_t, real), THStorage_(fill)(THStorage *, real);
TH_API void THStorage_(resize)(THStorage *, ptrdiff_t), THStorage_(rawCopy)(THStorage *, real *);
