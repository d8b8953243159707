// What stands in for a C++ class of a missing header: an object that converts from and to anything, and has every
// operator and member. The lowering takes it for one unknown value, and gives up on what it is handed.
// The stand-ins of a file include this, and then define gpulint_members.

#include <iosfwd>

struct gpulint_any;

namespace gpulint_objects {
template <bool> struct when {};
template <> struct when<true> { typedef ::gpulint_any any; };
template <class T> struct is_any {
    static char test(const volatile ::gpulint_any *);
    static long test(...);
    static const bool value = sizeof(test((T *)0)) == 1;
};
template <class T> struct is_any<T &> : is_any<T> {};
// One operator tries a conversion hundreds of times. A class is worked out once, and an expression each time.
template <class T> struct if_any : when<is_any<T>::value> {};
template <class T> struct unless_any : when<!is_any<T>::value> {};
template <bool, class T> struct stream {};
template <class T> struct stream<true, T> { typedef T &&type; };
// Deriving from it brings the operators into sight.
struct operators {};

#define GPULINT_INFIX(op) \
    template <class A, class B> \
    typename when<is_any<A>::value || is_any<B>::value>::any operator op(A &&, B &&);
GPULINT_INFIX(+) GPULINT_INFIX(-) GPULINT_INFIX(*) GPULINT_INFIX(/) GPULINT_INFIX(%) GPULINT_INFIX(&)
GPULINT_INFIX(|) GPULINT_INFIX(^) GPULINT_INFIX(==) GPULINT_INFIX(!=) GPULINT_INFIX(<) GPULINT_INFIX(>)
GPULINT_INFIX(<=) GPULINT_INFIX(>=) GPULINT_INFIX(+=) GPULINT_INFIX(-=)
GPULINT_INFIX(*=) GPULINT_INFIX(/=) GPULINT_INFIX(|=) GPULINT_INFIX(&=)

// A real stream stays one.
#define GPULINT_SHIFT(op) \
    template <class A, class B> typename when<is_any<A>::value>::any operator op(A &&, B &&); \
    template <class A, class B> typename stream<!is_any<A>::value && is_any<B>::value, A>::type operator op(A &&, B &&);
GPULINT_SHIFT(<<) GPULINT_SHIFT(>>)
template <class A> typename when<is_any<A>::value>::any operator<<(A &&, std::ostream &(*)(std::ostream &));
}

// For a call with a braced list, from which no template can tell a type.
#define GPULINT_LISTS ::gpulint_any, ::gpulint_any = 0, ::gpulint_any = 0, ::gpulint_any = 0, ::gpulint_any = 0, ::gpulint_any = 0

#define GPULINT_BASE(Name) \
    template <class... A> explicit Name(A &&...); \
    virtual ~Name();

#define GPULINT_OBJECT(Name) \
    template <class... A> Name(A &&...); \
    template <class A> Name &operator=(A &&);

#define GPULINT_METHOD(name) \
    template <class..., class... A> gpulint_any name(A &&...) const; \
    template <long, long..., class... A> gpulint_any name(A &&...) const;

#define GPULINT_DEFINE_ANY \
    struct gpulint_any : gpulint_members, gpulint_objects::operators { \
        long gpulint_value; \
        GPULINT_OBJECT(gpulint_any) \
        template <class T, class = typename gpulint_objects::unless_any<T>::any> \
        operator T() const; \
        template <class T, class = typename gpulint_objects::if_any<T>::any> \
        operator T &() const volatile; \
        operator long() const; \
        template <class... A> gpulint_any operator()(A &&...) const; \
        gpulint_any operator()(GPULINT_LISTS) const; \
        template <class A> gpulint_any &operator[](A &&) const; \
        gpulint_any *operator->() const; \
        gpulint_any &operator*() const; \
        gpulint_any operator-() const, operator~() const, &operator++(), operator++(int); \
        gpulint_any *begin() const, *end() const; \
    };
