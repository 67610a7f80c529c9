/*
 * The timing model against llvm-mca, on seeded loops that hit L1. The loops run
 * in a guest, so this covers each target's recipes too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <math.h>
#include <stdlib.h>

#include "cpu-model/tests/mca-loops.h"
#include "tests/drive.h"

#define LOOPS_OF_A_KIND 100
#define LOOPS (LOOP_KINDS * LOOPS_OF_A_KIND)
#define MCA_ITERATIONS 400

typedef struct Result {
    double distance, ours, theirs;
    int loop;
} Result;

static void add_instruction(GString *text, const Target *target, GRand *random,
                            LoopKind kind, int registers)
{
    /* Floating-point and vector loops have some integer work too. */
    const char *const *forms =
        target->forms[g_rand_int_range(random, 0, 4) ? kind : LOOP_INTEGER];
    int count = (int)g_strv_length((char **)forms);

    for (const char *c = forms[g_rand_int_range(random, 0, count)]; *c; c++) {
        int number = g_rand_int_range(random, 0, registers);

        if (*c == 'R') {
            g_string_append_printf(text, "%d",
                                   target->first_general + number % 6);
        } else if (*c == 'V') {
            g_string_append_printf(text, "%d", number);
        } else if (*c == 'L' || *c == 'S') {
            g_string_append_printf(text, "%d",
                                   32 * number + (*c == 'S' ? 1024 : 0));
        } else {
            g_string_append_c(text, *c);
        }
    }
    g_string_append_c(text, '\n');
}

static char *generate(const Target *target)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = g_string_new(".text\n");

    for (int loop = 0; loop < LOOPS; loop++) {
        int registers = g_rand_int_range(random, 3, 17);

        g_string_append_printf(text,
                               ".balign 64\nloop%d:\n%s\n.Lloop%d:\n"
                               "# LLVM-MCA-BEGIN\n",
                               loop, target->enter, loop);
        for (int left = g_rand_int_range(random, 4, 25); left; left--) {
            add_instruction(text, target, random, loop / LOOPS_OF_A_KIND,
                            registers);
        }
        g_string_append_printf(text, "%s .Lloop%d\n# LLVM-MCA-END\n%s\n",
                               target->repeat, loop, target->leave);
    }
    g_string_append(text, ".data\n.globl loops\nloops:\n");
    for (int loop = 0; loop < LOOPS; loop++) {
        g_string_append_printf(text, ".quad loop%d\n", loop);
    }
    g_string_append(text, ".quad 0\n");
    return g_string_free(text, FALSE);
}

/* One number for each loop, from the first group of @pattern. */
static void read_numbers(const Ran *ran, const char *pattern, double *numbers)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    ASSERT_STATUS(ran, 0);
    g_regex_match(regex, ran->out, 0, &match);
    for (int loop = 0; loop < LOOPS; loop++) {
        g_autofree char *number = g_match_info_fetch(match, 1);

        g_assert_nonnull(number);
        numbers[loop] = g_ascii_strtod(number, NULL);
        g_match_info_next(match, NULL);
    }
}

static void ask_mca(const Target *target, double *cycles)
{
    g_autoptr(Ran) ran =
        DRIVE("llvm-mca-19", "-mtriple", target->triple, "-mcpu", target->cpu,
              "-iterations", G_STRINGIFY(MCA_ITERATIONS), "-all-views=false",
              "-summary-view", "loops.s");

    read_numbers(ran, "Total Cycles: +([0-9]+)", cycles);
}

static void ask_guest(const Target *target, double *cycles)
{
    g_autofree char *compiler = g_strconcat(target->triple, "-gcc", NULL);
    g_autofree char *source = source_file("cpu-model/tests/mca-guest.c");
    g_autoptr(Ran) compiled = NULL, ran = NULL;

    write_file("guest.c", source);
    compiled = DRIVE(compiler, "-O2", "-static", "-Wl,-z,noexecstack",
                     "guest.c", "loops.s", "-o", "guest");
    ASSERT_STATUS(compiled, 0);
    ran = PERFBOARD("run", "--board", target->board, "--cpus", "1", "--",
                    "./guest");
    read_numbers(ran, "([0-9.]+)\n", cycles);
}

static int compare_results(const void *a, const void *b)
{
    double difference =
        ((const Result *)a)->distance - ((const Result *)b)->distance;

    return (difference > 0) - (difference < 0);
}

/* Sorts @results, and returns their median distance. */
static double report(const char *name, Result *results, size_t count)
{
    const Result *worst = &results[count - 1];

    qsort(results, count, sizeof(*results), compare_results);
    g_test_message("%s: median %.1f%%, 90th percentile %.1f%%, worst %.1f%%: "
                   "loop %d takes %.2f cycles and not %.2f",
                   name, results[count / 2].distance,
                   results[count * 9 / 10].distance, worst->distance,
                   worst->loop, worst->ours, worst->theirs);
    return results[count / 2].distance;
}

static void test_target(const void *data)
{
    static const char *const kinds[] = {"integer", "floating-point", "vector"};
    g_autofree char *text = generate(data);
    double ours[LOOPS], theirs[LOOPS];
    Result results[LOOPS];

    write_file("loops.s", text);
    ask_mca(data, theirs);
    ask_guest(data, ours);
    for (int loop = 0; loop < LOOPS; loop++) {
        double expected = theirs[loop] / MCA_ITERATIONS;

        results[loop] = (Result){100 * fabs(ours[loop] - expected) / expected,
                                 ours[loop], expected, loop};
    }
    for (LoopKind kind = 0; kind < LOOP_KINDS; kind++) {
        report(kinds[kind], &results[kind * LOOPS_OF_A_KIND], LOOPS_OF_A_KIND);
    }
    g_assert_cmpfloat(report("all", results, LOOPS), <, 10);
}

int main(int argc, char **argv)
{
    static Target golden_cove_target, neoverse_n2_target;

    golden_cove_target = icelake_target;
    golden_cove_target.board = golden_cove_target.cpu = "sapphirerapids";
    neoverse_n2_target = neoverse_n1_target;
    neoverse_n2_target.board = "armv9";
    neoverse_n2_target.cpu = "neoverse-n2";
    drive_init(&argc, &argv);
    g_test_add_data_func("/mca/icelake", &icelake_target, test_target);
    g_test_add_data_func("/mca/golden-cove", &golden_cove_target, test_target);
    g_test_add_data_func("/mca/neoverse-n1", &neoverse_n1_target, test_target);
    g_test_add_data_func("/mca/neoverse-n2", &neoverse_n2_target, test_target);
    return g_test_run();
}
