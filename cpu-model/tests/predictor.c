/*
 * The branch predictor learns what can be learned, and no more.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/predictor.h"

#define LOOP 0x401020
#define BRANCH 0x401010
#define WARM_ROUNDS 30
#define ROUNDS 20

typedef struct Trial {
    Predictor predictor;
    GRand *random;
    int length;
    int script[2000];
} Trial;

/* Each of these returns the mispredictions that it is about. */
typedef int Round(Trial *trial);

static int repeat_pattern(Trial *trial)
{
    int misses = 0;

    for (int i = 0; i < trial->length; i++) {
        misses += !predictor_direction(&trial->predictor, BRANCH,
                                       trial->script[i] % 2);
        predictor_direction(&trial->predictor, LOOP, true);
    }
    return misses;
}

static int toss_coins(Trial *trial)
{
    for (int i = 0; i < trial->length; i++) {
        trial->script[i] = g_rand_boolean(trial->random);
    }
    return repeat_pattern(trial);
}

static int toss_loaded_coins(Trial *trial)
{
    for (int i = 0; i < trial->length; i++) {
        trial->script[i] = g_rand_int_range(trial->random, 0, 10) > 0;
    }
    return repeat_pattern(trial);
}

/* The loop follows a branch that is not to be foreseen. */
static int run_loop(Trial *trial)
{
    int misses = 0;

    predictor_direction(&trial->predictor, BRANCH,
                        g_rand_boolean(trial->random));
    for (int i = 1; i <= trial->length; i++) {
        misses +=
            !predictor_direction(&trial->predictor, LOOP, i < trial->length);
    }
    return misses;
}

/* One jump dispatches to 16 handlers. */
static int interpret(Trial *trial)
{
    int misses = 0;

    for (int i = 0; i < trial->length; i++) {
        misses += !predictor_target(&trial->predictor, BRANCH,
                                    0x402000 + 48 * trial->script[i]);
    }
    return misses;
}

/* In a round, once it is warm. */
static double misses_of(Round *round, int length)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Trial *trial = g_new0(Trial, 1);
    int misses = 0;

    trial->random = random;
    trial->length = length;
    for (int i = 0; i < length; i++) {
        trial->script[i] = g_rand_int_range(random, 0, 16);
    }
    for (int i = 0; i < WARM_ROUNDS + ROUNDS; i++) {
        misses = (i == WARM_ROUNDS ? 0 : misses) + round(trial);
    }
    g_test_message("%d: %.2f", length, (double)misses / ROUNDS);
    return (double)misses / ROUNDS;
}

static void test_periodic_patterns(void)
{
    for (int period = 15; period <= 2000; period *= 2) {
        g_assert_cmpfloat(misses_of(repeat_pattern, period), <=, period * 0.02);
    }
}

static void test_loop_exits(void)
{
    for (int trips = 25; trips <= 200; trips *= 2) {
        g_assert_cmpfloat(misses_of(run_loop, trips), ==, 0);
    }
    g_assert_cmpfloat(misses_of(run_loop, 1000), ==, 1);
}

static void test_dispatch(void)
{
    for (int length = 10; length <= 640; length *= 4) {
        g_assert_cmpfloat(misses_of(interpret, length), <=, length * 0.05);
    }
}

/* No guess beats the likelier side, and chasing the noise must cost little. */
static void test_chance(void)
{
    g_assert_cmpfloat_with_epsilon(misses_of(toss_coins, 2000), 1000, 30);
    g_assert_cmpfloat_with_epsilon(misses_of(toss_loaded_coins, 2000), 215, 25);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/predictor/periodic-patterns", test_periodic_patterns);
    g_test_add_func("/predictor/loop-exits", test_loop_exits);
    g_test_add_func("/predictor/dispatch", test_dispatch);
    g_test_add_func("/predictor/chance", test_chance);
    return g_test_run();
}
