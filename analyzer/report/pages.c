// Reads the rules' pages for `gpulint explain` and for SARIF's rule help.
#include "report/pages.h"

#include "base/embedded.h"
#include "report/formats.h"

#include <string.h>

const EmbeddedFile *embedded_rule_pages(void);

const char *page_markdown(const char *id) {
    g_autofree char *name = g_strconcat(id, ".md", NULL);
    for (const EmbeddedFile *file = embedded_rule_pages(); file->name; file++)
        if (strcmp(file->name, name) == 0) return file->text;
    return NULL;
}

// The paragraph of that index, not counting headings, as one line.
static char *paragraph(const char *markdown, size_t index) {
    g_auto(GStrv) blocks = g_strsplit(markdown, "\n\n", -1);
    for (char **block = blocks; *block; block++)
        if (**block != '#' && index-- == 0) return g_strdup(g_strstrip(g_strdelimit(*block, "\n", ' ')));
    return g_strdup("");
}

char *page_summary(const char *markdown) { return paragraph(markdown, 0); }

char *page_description(const char *markdown) { return paragraph(markdown, 1); }

char *page_plain_text(const char *markdown, bool colour) {
    Printer out = {g_string_new(NULL), colour};
    g_auto(GStrv) lines = g_strsplit(markdown, "\n", -1);
    bool in_code = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```")) {
            in_code = !in_code;
            continue;
        }
        if (in_code)
            append_styled(&out, NULL, "%s%s", **line ? "    " : "", *line);
        else if (g_str_has_prefix(*line, "## "))
            append_styled(&out, STYLE_BOLD, "%s:", *line + strlen("## "));
        else if (**line != '#')
            append_styled(&out, NULL, "%s", *line);
        end_line(&out);
    }
    return g_strstrip(g_string_free(out.text, FALSE));
}

static void print_page(Printer *out, const RuleInfo *rule) {
    append_styled(out, STYLE_BOLD, "%s", rule->id);
    append_styled(out, NULL, " (%s, group %s)", level_name(rule->level), rule->group);
    end_line(out);
    const char *markdown = page_markdown(rule->id);
    if (!markdown) return;
    g_autofree char *body = page_plain_text(markdown, out->colour);
    g_string_append_printf(out->text, "\n%s\n", body);
}

static void print_index(Printer *out, const RuleInfo *const *rules, size_t count) {
    int id_width = 0;
    for (size_t i = 0; i < count; i++) id_width = MAX(id_width, (int)strlen(rules[i]->id));
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(rules[i]->group, rules[i - 1]->group) != 0) {
            append_styled(out, STYLE_BOLD, "%s", rules[i]->group);
            end_line(out);
        }
        const char *markdown = page_markdown(rules[i]->id);
        g_autofree char *summary = page_summary(markdown ? markdown : "");
        append_styled(out, NULL, "  %-*s  ", id_width, rules[i]->id);
        append_styled(out, level_style(rules[i]->level), "%-7s", level_name(rules[i]->level));
        append_styled(out, NULL, "  %s", summary);
        end_line(out);
    }
    g_string_append(out->text,
                    "\n`gpulint explain RULE` gives an example and its fix, for one rule or for a group.\n");
}

static void fail_unknown(const RuleInfo *const *rules, size_t count, const char *name, GError **error) {
    g_autofree const char **names = g_new0(const char *, 2 * count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = rules[i]->id;
        names[count + i] = rules[i]->group;
    }
    g_autofree char *shown = report_printable(name);
    const char *nearest = nearest_name(name, names, 2 * count);
    if (nearest)
        g_set_error(error, REPORT_ERROR, 0, "no rule is called `%s`; did you mean `%s`?", shown, nearest);
    else
        g_set_error(error, REPORT_ERROR, 0, "no rule is called `%s`; `gpulint explain` lists them", shown);
}

char *report_explain(const RuleInfo *const *rules, size_t rule_count, const char *id, bool colour,
                     GError **error) {
    Printer out = {g_string_new(NULL), colour};
    if (!id) print_index(&out, rules, rule_count);
    for (size_t i = 0; id && i < rule_count; i++) {
        if (strcmp(rules[i]->id, id) != 0 && strcmp(rules[i]->group, id) != 0) continue;
        if (out.text->len) end_line(&out);
        print_page(&out, rules[i]);
    }
    if (!out.text->len) fail_unknown(rules, rule_count, id, error);
    return g_string_free(out.text, !out.text->len);
}
