// Sources that open with the same headers share one parse of them: libclang's preamble, which a worker keeps
// from one source to the next. It changes how long a parse takes, and nothing else.
#ifndef GPULINT_FRONTEND_PREAMBLE_H
#define GPULINT_FRONTEND_PREAMBLE_H

#include "frontend/parser.h"

// Parses the request's source after its `opening`. The result is the preamble's, and good until the next
// call. It is NULL if the opening cannot be shared, and the source must then be parsed by itself.
CXTranslationUnit preamble_parse(Preamble *preamble, const Parser *parser);

#endif
