/*
 * Judging a run by the kernel's log and taint, the console and QEMU's log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/outcome.h"

#include <sys/wait.h>

#include "guest-system/init/protocol.h"
#include "launcher/cli/message.h"
#include "launcher/session/notes.h"

#define TAIL_LINES 40
#define WARNING_LINES 80

/* Machine check, bad page, oops, WARN and soft lockup. */
#define FAULT_TAINTS (1 << 4 | 1 << 5 | 1 << 7 | 1 << 9 | 1 << 14)

/* The first line of each report. Not all of them taint the kernel. */
#define FAULT_PATTERN                                                 \
    "^(\\[[ 0-9.]+\\] )?" /* the console's lines start with a time */ \
    "(WARNING: |BUG: |kernel BUG at |Oops|Internal error: |"          \
    "Unable to handle kernel |UBSAN: |INFO: task .* blocked for |"    \
    "rcu: INFO: .*stall|watchdog: .*(soft lockup|hard LOCKUP)|"       \
    "kmemleak: .* new suspected|unchecked MSR access error|"          \
    "Uhhuh\\. NMI received|irq [0-9]+: nobody cared)"

/* The last words of a shell, of the dynamic loader and of perf. */
#define SOMETHING_MISSING                                               \
    "(: (command )?not found|error while loading shared libraries: .*|" \
    "version `.*' not found \\(required by .*|"                         \
    "^Workload failed: No such file or directory)\n\\z"

#define OUT_OF_MEMORY "^(\\[[ 0-9.]+\\] )?Out of memory"

Outcome *outcome_new(void)
{
    Outcome *outcome = g_new0(Outcome, 1);

    outcome->output = g_string_new(NULL);
    outcome->kernel_log = g_string_new(NULL);
    outcome->notes = g_string_new(NULL);
    return outcome;
}

void outcome_free(Outcome *outcome)
{
    g_string_free(outcome->output, true);
    g_string_free(outcome->kernel_log, true);
    g_string_free(outcome->notes, true);
    g_free(outcome->command);
    g_free(outcome->data_lost);
    g_free(outcome->problem);
    g_free(outcome->evidence);
    g_free(outcome);
}

static const char *back_by_lines(const char *start, const char *at, int lines)
{
    while (at > start && (at[-1] != '\n' || lines-- > 0)) {
        at--;
    }
    return at;
}

static char *tail(const GString *text)
{
    return g_strdup(
        back_by_lines(text->str, text->str + text->len, TAIL_LINES));
}

static char *first_lines(const char *text, int lines)
{
    const char *end = text;

    while (*end && (*end++ != '\n' || --lines > 0)) {
    }
    return g_strndup(text, end - text);
}

static const char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;

    return g_regex_match(regex, text, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, &start, NULL)
               ? text + start
               : NULL;
}

G_GNUC_PRINTF(3, 4)
static void conclude(Outcome *outcome, int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    outcome->status = status;
    outcome->problem = g_strdup_vprintf(format, args);
    va_end(args);
}

const char *outcome_find_fault(const char *log)
{
    return find(FAULT_PATTERN, log);
}

/* The first report in @log, or NULL. A WARN's own message comes before it. */
static char *first_report(const GString *log)
{
    const char *start = outcome_find_fault(log->str);

    return start ? first_lines(back_by_lines(log->str, start, 2), WARNING_LINES)
                 : NULL;
}

static void judge_exit(Outcome *outcome, const Machine *machine)
{
    const GString *log = outcome->kernel_log;
    char *report = first_report(log);

    outcome->status = outcome->command_status;
    outcome->warned = report || (outcome->taint & FAULT_TAINTS);
    if (outcome->warned) {
        conclude(outcome,
                 machine->options->allow_warnings ? outcome->command_status
                                                  : STATUS_WARNED,
                 "the kernel warned; the command's status was %d",
                 outcome->command_status);
        outcome->evidence = report ? report : tail(log);
    }
}

/* We stopped the guest. A report from before says more than its last lines. */
static void judge_cut_short(Outcome *outcome, const GString *console)
{
    g_autofree char *report = first_report(console);
    g_autofree char *last = tail(console);

    if (outcome->ending == ENDING_TIMED_OUT) {
        conclude(outcome, STATUS_TIMEOUT, "timed out after %u s, %s%s",
                 outcome->timeout,
                 outcome->booted ? "with the command still running"
                                 : "before the kernel reached init",
                 report ? "; the kernel had warned" : "");
        outcome->evidence =
            !report || strstr(last, report)
                ? g_steal_pointer(&last)
                : g_strconcat(report, strstr(report, last) ? NULL : "...\n",
                              last, NULL);
        return;
    }
    if (outcome->ending == ENDING_HUNG) {
        conclude(outcome, STATUS_WARNED, "the kernel warned, and then hung");
    } else if (report) {
        conclude(outcome, outcome->command_status,
                 "the kernel had warned before the run was stopped");
    } else {
        outcome->status = outcome->command_status;
    }
    outcome->evidence = g_steal_pointer(&report);
}

/* A program hears of a mapped page that was not saved only if it asks. */
static void judge_shares(Outcome *outcome)
{
    if (outcome->data_lost && !outcome->problem) {
        conclude(outcome, outcome->status ? outcome->status : STATUS_FAILED,
                 "what the command wrote to a mapping is lost: %s",
                 outcome->data_lost);
    }
}

static const char *advise(const Outcome *outcome, const Machine *machine,
                          const GString *console)
{
    if (find(OUT_OF_MEMORY, outcome->kernel_log->str) ||
        find(OUT_OF_MEMORY, console->str)) {
        return "the guest ran out of memory, which also holds every file "
               "outside the shared folders; raise --memory";
    }
    if (outcome->report & EXIT_MEMORY_FULL) {
        return "files outside the shared folders have filled their half of the "
               "guest's memory; raise --memory";
    }
    if (machine->purpose == PURPOSE_RUN && outcome->command_status &&
        find(SOMETHING_MISSING, outcome->output->str)) {
        return "the guest has its own Debian 13; add to it with --package or "
               "--share, or use `perfboard exec`, which sees the host's files";
    }
    return NULL;
}

static void judge_qemu_failure(Outcome *outcome, const QemuProcess *qemu)
{
    const char *error =
        find("^qemu-system-\\w+: (?!warning|info)", qemu->log.text->str);

    outcome->our_fault = true;
    if (WIFEXITED(qemu->status) && error) {
        error += strcspn(error, " ") + 1;
        conclude(outcome, STATUS_FAILED, "QEMU refused: %.*s",
                 (int)strcspn(error, "\n"), error);
        return;
    }
    conclude(outcome, STATUS_FAILED, "QEMU failed: %s",
             WIFEXITED(qemu->status) ? "it exited with an error"
                                     : g_strsignal(WTERMSIG(qemu->status)));
    outcome->evidence = tail(qemu->log.text);
}

static void judge_no_boot(Outcome *outcome, const Machine *machine,
                          const char *console)
{
    static const char *const causes[][2] = {
        {"Unable to mount root fs", "CONFIG_BLK_DEV_INITRD"},
        {"Failed to execute /init \\(error -8\\)", "CONFIG_BINFMT_ELF"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        if (find(causes[i][0], console)) {
            conclude(outcome, STATUS_PANICKED,
                     "the kernel never reached init; it needs %s",
                     causes[i][1]);
            return;
        }
    }
    conclude(outcome, STATUS_PANICKED, "the kernel never reached init%s%s",
             *console ? "" : " and printed nothing; its console needs ",
             *console ? "" : machine->board->arch->console_option);
}

static void judge_stop(Outcome *outcome, const Machine *machine,
                       const GString *console)
{
    const char *last_word = g_strrstr(console->str, "\n" INIT_PREFIX);
    const char *panic = strstr(console->str, "Kernel panic - not syncing");

    if (last_word && !panic && outcome->ending == ENDING_STOPPED &&
        find("^" INIT_PREFIX "(?!" INIT_NOTE ")", last_word)) {
        last_word += strlen("\n" INIT_PREFIX);
        conclude(outcome, STATUS_FAILED, "%.*s", (int)strcspn(last_word, "\n"),
                 last_word);
        return;
    }
    if (!outcome->booted) {
        judge_no_boot(outcome, machine, console->str);
    } else {
        conclude(outcome, STATUS_PANICKED, "%s",
                 panic ? "the kernel panicked"
                       : "the guest reset or powered off under the command");
    }
    /* Start early enough for the oops that led to a panic. */
    outcome->evidence =
        panic ? g_strdup(back_by_lines(console->str, panic, WARNING_LINES))
              : tail(console);
}

void outcome_judge(Outcome *outcome, const Machine *machine, QemuProcess *qemu)
{
    if (qemu->status && outcome->ending != ENDING_INTERRUPTED) {
        judge_qemu_failure(outcome, qemu);
    } else if (outcome->ending == ENDING_EXITED) {
        judge_exit(outcome, machine);
    } else if (outcome->ending == ENDING_STOPPED ||
               outcome->ending == ENDING_NO_BOOT) {
        judge_stop(outcome, machine, qemu->console.text);
    } else {
        judge_cut_short(outcome, qemu->console.text);
    }
    outcome->advice = advise(outcome, machine, qemu->console.text);
    if (!outcome->evidence) {
        outcome->evidence = g_strdup("");
    }
    notes_collect(outcome, machine, qemu);
    judge_shares(outcome);
    g_string_truncate(qemu->console.text, 0);
    g_string_truncate(qemu->log.text, 0);
}

int outcome_for_bisect(const Outcome *outcome)
{
    bool no_command =
        !outcome->problem && (outcome->status == STATUS_CANNOT_RUN ||
                              outcome->status == STATUS_NOT_FOUND);

    if (outcome->our_fault || no_command ||
        outcome->ending == ENDING_INTERRUPTED) {
        return BISECT_ABORT;
    }
    if (!outcome->booted ||
        (!outcome->problem && outcome->status == BISECT_SKIP)) {
        return BISECT_SKIP;
    }
    return outcome->status ? BISECT_BAD : 0;
}
