/*
 * Running one test and judging it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/suite/trial.h"

#include "launcher/cli/message.h"

#define SCRATCH_FOLDER "/tmp/test"

/* As in the kernel's selftests. */
#define STATUS_SKIP 4

void bench_clear(Bench *bench)
{
    g_clear_pointer(&bench->guest, guest_free);
    bench->machine = NULL;
}

static Outcome *run_once(const Trial *trial, Bench *bench)
{
    const Machine *machine = trial->machine;
    unsigned timeout = options_timeout(machine->options);
    Job job = {
        .argv = trial->test->argv,
        .environment = machine->environment,
        .folder = machine->folder ? machine->folder : SCRATCH_FOLDER,
        .flags = EXEC_ONE_OUTPUT | (machine->folder ? 0 : EXEC_SCRATCH),
        .timeout = timeout ? timeout : trial->test->timeout,
    };
    Outcome *outcome;

    if (bench->machine != machine) {
        bench_clear(bench);
        *bench = (Bench){machine, guest_new(machine, -1)};
    }
    outcome = guest_run(bench->guest, &job);
    /*
     * Many warnings come only once a boot, and so do some device errors. A
     * known bug can also leave a driver broken without a word.
     */
    if (outcome->problem || outcome->misused || outcome->report ||
        (trial->lacks && outcome->status)) {
        bench_clear(bench);
    }
    return outcome;
}

static char *log_of(const Outcome *outcome)
{
    g_autofree char *output =
        g_utf8_make_valid(outcome->output->str, (gssize)outcome->output->len);
    g_autofree char *log = g_strconcat(
        output, *output && !g_str_has_suffix(output, "\n") ? "\n" : "",
        outcome->notes->str, outcome->evidence, outcome->advice, NULL);

    return g_utf8_make_valid(log, -1);
}

static char *skip_reason(const char *log)
{
    g_autoptr(GRegex) regex = g_regex_new("# SKIP:? +(\\S.*)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex, log, 0, &match) ? g_match_info_fetch(match, 1)
                                                : NULL;
}

static Verdict judge_plainly(Trial *trial, const Outcome *outcome)
{
    if (outcome->problem && outcome->status) {
        trial->reason = g_strdup(outcome->problem);
        return VERDICT_FAILED;
    }
    if (outcome->status == STATUS_SKIP) {
        trial->reason = skip_reason(trial->log);
        if (trial->reason) {
            return VERDICT_SKIPPED;
        }
        trial->reason = g_strdup("it skipped, with no line '# SKIP reason'");
    } else if (outcome->status) {
        trial->reason = g_strdup_printf("exit status %d", outcome->status);
    } else if (outcome->misused && !trial->test->misuse) {
        trial->reason = g_strdup("the guest misused a device");
    }
    return trial->reason ? VERDICT_FAILED : VERDICT_PASSED;
}

static Verdict judge(Trial *trial, const Outcome *outcome)
{
    Verdict verdict = judge_plainly(trial, outcome);
    g_autofree char *plain = NULL;
    const GRegex *symptom;

    if (!trial->lacks || !outcome->booted || verdict == VERDICT_SKIPPED ||
        (verdict == VERDICT_PASSED && trial->may_pass)) {
        return verdict;
    }
    symptom = test_symptom(trial->test, trial->lacks);
    plain = g_steal_pointer(&trial->reason);
    if (verdict == VERDICT_PASSED) {
        trial->reason = g_strdup_printf("it passed, but must fail without %s",
                                        trial->lacks);
    } else if (g_regex_match(symptom, trial->log, 0, NULL)) {
        trial->reason = g_strdup_printf("the kernel lacks %s", trial->lacks);
        return VERDICT_EXPECTED_FAILURE;
    } else {
        trial->reason =
            g_strdup_printf("%s; without %s it must fail with /%s/", plain,
                            trial->lacks, g_regex_get_pattern(symptom));
    }
    return VERDICT_FAILED;
}

static void run_round(Trial *trial, Bench *bench)
{
    g_autoptr(Outcome) outcome = run_once(trial, bench);

    trial->log = log_of(outcome);
    trial->verdict = judge(trial, outcome);
    if (trial->verdict == VERDICT_FAILED) {
        trial->bisect_status = MAX(outcome_for_bisect(outcome), BISECT_BAD);
    }
    trial->our_fault = outcome->our_fault && !outcome->booted;
}

void trial_run(Trial *trial, Bench *bench, unsigned rounds)
{
    gint64 start = g_get_monotonic_time();
    Trial blank = *trial;
    unsigned good = 0;

    /* The result is that of the first round that failed, or else the last. */
    for (unsigned i = 0; i < rounds; i++) {
        Trial round = blank;

        run_round(&round, bench);
        good += round.verdict != VERDICT_FAILED;
        if (i == 0 || trial->verdict != VERDICT_FAILED) {
            Trial earlier = *trial;

            *trial = round;
            round = earlier;
        }
        g_free(round.log);
        g_free(round.reason);
    }
    trial->rounds = good;
    trial->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}
