// A printf that escapes its arguments.
#include "confirm/output/markup.h"

#include "report/report.h"

// Escaping needs valid UTF-8.
static void append_text(GString *page, const char *text) {
    g_autofree char *printable = report_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(page, escaped);
}

// Only %s, %d, %u and %% are understood, which is all that the page needs.
void html_append(GString *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            g_string_append_c(page, *at);
            continue;
        }
        switch (*++at) {
        case 's': append_text(page, va_arg(arguments, const char *)); break;
        case 'd': g_string_append_printf(page, "%d", va_arg(arguments, int)); break;
        case 'u': g_string_append_printf(page, "%u", va_arg(arguments, unsigned)); break;
        case '%': g_string_append_c(page, '%'); break;
        default: g_assert_not_reached();
        }
    }
    va_end(arguments);
}

void html_append_prose(GString *page, const char *text) {
    g_auto(GStrv) pieces = g_strsplit(text, "`", -1);
    for (size_t i = 0; pieces[i]; i++) html_append(page, i % 2 ? "<code>%s</code>" : "%s", pieces[i]);
}

void html_append_element(GString *page, const char *tag, const char *class, const char *text) {
    html_append(page, "<%s class=\"%s\">", tag, class);
    html_append_prose(page, text);
    html_append(page, "</%s>\n", tag);
}

void html_append_fate(GString *page, const char *fate, int result) {
    if (fate && result >= 0) html_append(page, " <a class=\"fate\" href=\"#result-%d\">%s</a>", result, fate);
    if (fate && result < 0) html_append(page, " <span class=\"fate\">%s</span>", fate);
}
