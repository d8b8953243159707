// Nothing here depends on the locale.
#include "cli/quantities.h"

#include "cli/options.h"
#include "report/report.h"

#include <string.h>

// Doubles, and so JSON's numbers, are exact up to here.
#define LARGEST ((uint64_t)1 << 53)

static bool refuse(const char *option, const char *wanted, const char *text, GError **error) {
    g_autofree char *shown = report_printable(text);
    g_set_error(error, CLI_ERROR, 0, "%s takes %s, not `%s`", option, wanted, shown);
    return false;
}

// 0 for no unit that is known.
static double unit_bytes(const char *unit) {
    static const char prefixes[] = "kmgt";
    if (!*unit || g_ascii_strcasecmp(unit, "b") == 0) return 1;
    const char *prefix = strchr(prefixes, g_ascii_tolower(*unit)), *rest = unit + 1;
    bool is_binary = !*rest || g_ascii_strcasecmp(rest, "ib") == 0 || g_ascii_strcasecmp(rest, "i") == 0;
    if (!prefix || (!is_binary && g_ascii_strcasecmp(rest, "b") != 0)) return 0;
    double bytes = 1;
    for (const char *at = prefixes; at <= prefix; at++) bytes *= is_binary ? 1024 : 1000;
    return bytes;
}

bool quantity_read_size(const char *option, const char *text, uint64_t *bytes, GError **error) {
    g_autofree char *digits = g_strndup(text, strspn(text, "0123456789."));
    const char *rest = text + strlen(digits);
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end), unit = unit_bytes(rest + strspn(rest, " "));
    if (end == digits || *end || unit == 0 || number * unit > (double)LARGEST)
        return refuse(option, "a size such as 512KiB, 8MiB or 24GiB", text, error);
    *bytes = (uint64_t)(number * unit);
    return true;
}

bool quantity_read_range(const char *option, const char *text, uint64_t *low, uint64_t *high,
                         GError **error) {
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    guint64 first = 0, last = 0;
    if (g_strv_length(ends) != 2 || !g_ascii_string_to_unsigned(ends[0], 10, 0, LARGEST, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[1], 10, first, LARGEST, &last, NULL))
        return refuse(option, "a range of whole numbers with the lower first, such as 1..64", text, error);
    *low = first;
    *high = last;
    return true;
}
