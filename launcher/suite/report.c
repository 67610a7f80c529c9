/*
 * KTAP and JUnit reports.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/suite/report.h"

#include <errno.h>
#include <stdio.h>

#include "launcher/cli/message.h"

void report_start(const GPtrArray *plan)
{
    printf("KTAP version 1\n1..%u\n", plan->len);
    fflush(stdout);
}

/* Characters that would break a line, or that XML cannot hold, become '?'. */
static GString *printable(const char *text, const char *controls_kept)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool fit = g_unichar_iscntrl(c) ? strchr(controls_kept, *at) != NULL
                                        : c != 0xfffe && c != 0xffff;

        g_string_append_unichar(clean, fit ? c : '?');
    }
    return clean;
}

static void comment(const char *text)
{
    g_autoptr(GString) clean = printable(text, "\n\t");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(clean->str), "\n", -1);

    for (char **line = lines; *line; line++) {
        printf("# %s\n", *line);
    }
}

void report_trial(const Trial *trial, unsigned number, bool verbose)
{
    static const char *const directives[VERDICT_COUNT] = {
        [VERDICT_EXPECTED_FAILURE] = "XFAIL",
        [VERDICT_SKIPPED] = "SKIP",
    };
    g_autoptr(GString) name = printable(trial->name, "");
    bool failed = trial->verdict == VERDICT_FAILED;

    if (failed || verbose) {
        comment(trial->log);
    }
    if (failed) {
        comment(trial->reason);
    }
    g_string_replace(name, "#", "\\#", 0);
    printf("%s %u %s", failed ? "not ok" : "ok", number, name->str);
    if (directives[trial->verdict]) {
        g_autoptr(GString) reason = printable(trial->reason, "");

        printf(" # %s %s", directives[trial->verdict], reason->str);
    }
    printf("\n");
    fflush(stdout);
}

static const Trial *patched_twin(const GPtrArray *plan, const Trial *control)
{
    for (guint i = 0; i < plan->len; i++) {
        const Trial *trial = plan->pdata[i];

        if (trial->test == control->test && trial->board == control->board &&
            !trial->lacks) {
            return trial;
        }
    }
    return NULL;
}

void report_matrix(const GPtrArray *plan, unsigned rounds)
{
    printf("#\n# %-28s %-9s %-9s %s\n", "control", "passes on", "fails on",
           "test");
    printf("# %-28s %-9s %-9s\n", "", DEFAULT_KERNEL, "control");
    for (guint i = 0; i < plan->len; i++) {
        const Trial *trial = plan->pdata[i];
        const Trial *twin = patched_twin(plan, trial);
        char passes[32] = "not run", fails[32];

        if (!trial->lacks) {
            continue;
        }
        if (twin) {
            g_snprintf(passes, sizeof(passes), "%u/%u", twin->rounds, rounds);
        }
        g_snprintf(fails, sizeof(fails), "%u/%u", trial->rounds, rounds);
        printf("# %-28s %-9s %-9s %s/%s\n", trial->kernel, passes, fails,
               trial->board->name, trial->test->name);
    }
    printf("#\n");
}

void report_totals(const unsigned counts[VERDICT_COUNT])
{
    printf("# Totals: pass:%u fail:%u xfail:%u skip:%u\n",
           counts[VERDICT_PASSED], counts[VERDICT_FAILED],
           counts[VERDICT_EXPECTED_FAILURE], counts[VERDICT_SKIPPED]);
}

/* Write @before, then @text as XML text, then @after. */
static void xml(FILE *file, const char *before, const char *text,
                const char *after)
{
    g_autoptr(GString) clean = printable(text, "\n\t");
    g_autofree char *escaped = g_markup_escape_text(clean->str, -1);

    fprintf(file, "%s%s%s", before, escaped, after);
}

static void junit_trial(FILE *file, const Trial *trial, bool finished)
{
    xml(file, "  <testcase classname=\"", trial->board->name, "\"");
    xml(file, " name=\"", trial->name + strlen(trial->board->name) + 1, "\"");
    if (!finished) {
        fprintf(file, "><error message=\"the run broke off before this test's "
                      "result\"/></testcase>\n");
        return;
    }
    fprintf(file, " time=\"%.3f\">\n", trial->seconds);
    if (trial->verdict == VERDICT_FAILED) {
        xml(file, "    <failure message=\"", trial->reason, "\"/>\n");
    } else if (trial->verdict == VERDICT_SKIPPED) {
        xml(file, "    <skipped message=\"", trial->reason, "\"/>\n");
    } else if (trial->verdict == VERDICT_EXPECTED_FAILURE) {
        xml(file, "    <skipped type=\"xfail\" message=\"expected failure: ",
            trial->reason, "\"/>\n");
    }
    xml(file, "    <system-out>", trial->log, "</system-out>\n");
    fprintf(file, "  </testcase>\n");
}

void report_junit(const char *path, const GPtrArray *plan, guint finished)
{
    unsigned counts[VERDICT_COUNT] = {0};
    FILE *file = fopen(path, "we");

    if (!file) {
        fatal("cannot write %s: %s", path, g_strerror(errno));
    }
    plan_count(plan, finished, counts);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"perfboard\" tests=\"%u\" failures=\"%u\" "
            "errors=\"%u\" skipped=\"%u\">\n",
            plan->len, counts[VERDICT_FAILED], plan->len - finished,
            counts[VERDICT_SKIPPED] + counts[VERDICT_EXPECTED_FAILURE]);
    for (guint i = 0; i < plan->len; i++) {
        junit_trial(file, plan->pdata[i], i < finished);
    }
    fprintf(file, "</testsuite>\n");
    if (fclose(file) != 0) {
        fatal("cannot write %s: %s", path, g_strerror(errno));
    }
}
