/*
 * Judging a run by the kernel's log and taint, the console and QEMU's log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/outcome.h"

#include <sys/wait.h>

#include "guest-tests/init/protocol.h"
#include "launcher/message.h"

#define TAIL_LINES 40
#define WARNING_LINES 80

/* Machine check, bad page, oops, WARN and soft lockup. */
#define FAULT_TAINTS (1 << 4 | 1 << 5 | 1 << 7 | 1 << 9 | 1 << 14)

/* The first line of each report. Not all of them taint the kernel. */
#define FAULT_PATTERN                                              \
    "^(WARNING: |BUG: |kernel BUG at |Oops|Internal error: |"      \
    "Unable to handle kernel |UBSAN: |INFO: task .* blocked for |" \
    "rcu: INFO: .*stall|watchdog: .*(soft lockup|hard LOCKUP)|"    \
    "kmemleak: .* new suspected|unchecked MSR access error|"       \
    "Uhhuh\\. NMI received|irq [0-9]+: nobody cared)"

/* How a device tells an event that it lacks from a guest's mistake. */
#define NOT_MODELLED "not modelled"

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

static void judge_exit(Outcome *outcome, const Machine *machine)
{
    const GString *log = outcome->kernel_log;
    const char *report = find(FAULT_PATTERN, log->str);

    outcome->status = outcome->command_status;
    outcome->warned = report || (outcome->taint & FAULT_TAINTS);
    if (outcome->warned) {
        conclude(outcome,
                 machine->options->allow_warnings ? outcome->command_status
                                                  : STATUS_WARNED,
                 "the kernel warned; the command's status was %d",
                 outcome->command_status);
        /* A WARN's own message comes before its first line. */
        outcome->evidence =
            report
                ? first_lines(back_by_lines(log->str, report, 2), WARNING_LINES)
                : tail(log);
    }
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

/* A trace event's name may start with the driver's too, but has no colon. */
static bool is_from_device(const char *line, const Board *board)
{
    for (char **driver = board->drivers; *driver; driver++) {
        if (g_str_has_prefix(line, *driver) && line[strlen(*driver)] == ':') {
            return true;
        }
    }
    return false;
}

static void add_note(Outcome *outcome, const char *line)
{
    g_string_append_printf(outcome->notes, "perfboard: %s\n", line);
}

/* QEMU's own devices also log what Linux probes for, which is no news. */
static void collect_notes(Outcome *outcome, const Machine *machine,
                          const QemuProcess *qemu)
{
    g_auto(GStrv) console = g_strsplit(qemu->console.text->str, "\n", -1);
    g_auto(GStrv) log = g_strsplit(qemu->log.text->str, "\n", -1);

    for (char **line = console; *line; line++) {
        if (g_str_has_prefix(*line, INIT_PREFIX INIT_NOTE)) {
            add_note(outcome, *line + strlen(INIT_PREFIX INIT_NOTE));
        }
    }
    for (char **line = log; *line && !outcome->our_fault; line++) {
        if (is_from_device(*line, machine->board)) {
            outcome->misused |= !strstr(*line, NOT_MODELLED);
            add_note(outcome, *line);
        } else if (**line && !strstr(*line, ": terminating on signal") &&
                   (machine->options->qemu_args ||
                    g_str_has_prefix(*line, "qemu-system-"))) {
            g_string_append_printf(outcome->notes, "%s\n", *line);
        }
    }
}

void outcome_judge(Outcome *outcome, const Machine *machine, QemuProcess *qemu)
{
    if (outcome->ending == ENDING_INTERRUPTED) {
        outcome->status = outcome->command_status;
    } else if (qemu->status) {
        judge_qemu_failure(outcome, qemu);
    } else if (outcome->ending == ENDING_EXITED) {
        judge_exit(outcome, machine);
    } else if (outcome->ending == ENDING_TIMED_OUT) {
        conclude(outcome, STATUS_TIMEOUT, "timed out after %u s, %s",
                 outcome->timeout,
                 outcome->booted ? "with the command still running"
                                 : "before the kernel reached init");
        outcome->evidence = tail(qemu->console.text);
    } else {
        judge_stop(outcome, machine, qemu->console.text);
    }
    if (!outcome->evidence) {
        outcome->evidence = g_strdup("");
    }
    collect_notes(outcome, machine, qemu);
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
    if (!outcome->booted) {
        return BISECT_SKIP;
    }
    return outcome->status ? BISECT_BAD : 0;
}
