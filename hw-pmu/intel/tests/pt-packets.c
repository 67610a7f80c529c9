/*
 * Properties of Processor Trace's addresses and clocks, for seeded random
 * input. libipt reads the packets.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <intel-pt.h>

#include "cpu-model/tests/rig.h"
#include "hw-pmu/intel/cpuid.h"
#include "hw-pmu/intel/msr.h"

#define JUMPS 20000
#define SEED 1

static uint8_t ram[1 << 20];
static IntelClock now;
static Units units;

/* What the CPU did. */
static struct {
    uint64_t target, tsc, cycles;
} jumps[JUMPS];

static bool copy(G_GNUC_UNUSED IntelPmu *pmu, uint64_t address, void *data,
                 size_t size, G_GNUC_UNUSED bool write)
{
    memcpy(ram + address, data, size);
    return true;
}

static PtContext context(G_GNUC_UNUSED IntelPmu *pmu)
{
    return (PtContext){.code_bits = 64};
}

static uint64_t wrmsr_address(G_GNUC_UNUSED IntelPmu *pmu,
                              G_GNUC_UNUSED bool after)
{
    return 0;
}

static IntelClock read_clock(G_GNUC_UNUSED IntelPmu *pmu)
{
    return now;
}

static uint64_t random_bits(GRand *random, int most)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);

    return bits >> (64 - g_rand_int_range(random, 1, most + 1));
}

/* Far jumps at random times, each a tick or more and some cycles after the
 * last. */
static struct pt_config trace_jumps(uint64_t ctl, uint64_t hz)
{
    static const IntelHost host = {.copy_physical = copy,
                                   .context = context,
                                   .wrmsr_address = wrmsr_address,
                                   .read_clock = read_clock};
    IntelPmu pmu = {&intel_icelake, &host, &units, .has_pt = true};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Timing *timing = &units.retire.timing;
    uint64_t target = 0, pointers;
    struct pt_config config;
    CpuidLeaf ratio;

    now = (IntelClock){.tsc = UINT64_C(1) << 54, .hz = hz};
    memset(&units, 0, sizeof(units));
    retire_set_core(&units.retire, intel_icelake.core.timing, rig_map);
    intel_pmu_init(&pmu);
    intel_write_msr(&pmu, 0x561, sizeof(ram) - 1);
    intel_write_msr(&pmu, 0x570, ctl | 0x2005);
    for (int i = 0; i < JUMPS; i++) {
        target ^= random_bits(random, 64);
        target = i % 3 ? target : (uint64_t)((int64_t)(target << 16) >> 16);
        now.tsc += 1 + random_bits(random, i % 50 ? 12 : 26);
        timing->pipeline.clock += ticks(random_bits(random, 10));
        jumps[i].target = target;
        jumps[i].tsc = now.tsc;
        jumps[i].cycles = timing_cycles(timing);
        units_flow(&units, &(Flow){.kind = FLOW_FAR_BRANCH, .to = target});
    }
    intel_read_msr(&pmu, 0x561, &pointers);
    intel_cpuid(&pmu, &(CpuidSettings){.tsc_hz = hz}, 0x15, 0, &ratio);
    timing_destroy(timing);

    pt_config_init(&config);
    config.begin = ram;
    config.end = ram + (pointers >> 32);
    config.cpuid_0x15_eax = ratio.eax;
    config.cpuid_0x15_ebx = ratio.ebx;
    config.mtc_freq = ctl >> 14 & 15;
    return config;
}

static struct pt_event next_tip(struct pt_event_decoder *decoder)
{
    struct pt_event event;

    do {
        g_assert_cmpint(pt_evt_next(decoder, &event, sizeof(event)), >=, 0);
    } while (event.type != ptev_tip);
    return event;
}

/* libipt rounds each MTC down, and a PSB+ makes good what that has lost. */
static void test_addresses_and_time(void)
{
    static const uint64_t rates[] = {1000000000, 2095078000, 3700000000};

    for (uint64_t shift = 0; shift <= 9; shift += 3) {
        for (size_t r = 0; r < G_N_ELEMENTS(rates); r++) {
            struct pt_config config =
                trace_jumps(0x600 | shift << 14, rates[r]);
            struct pt_event_decoder *decoder = pt_evt_alloc_decoder(&config);
            int64_t period = (int64_t)(rates[r] / 1000000000 + 1) << shift;

            g_assert_cmpint(pt_evt_sync_forward(decoder), >=, 0);
            for (int i = 0; i < JUMPS; i++) {
                struct pt_event tip = next_tip(decoder);
                int64_t lag = (int64_t)(jumps[i].tsc - tip.tsc);

                g_assert_cmphex(tip.variant.tip.ip, ==, jumps[i].target);
                g_assert_cmpint(lag, >=, -1);
                g_assert_cmpint(lag, <=, period + 2048 / 2);
            }
            pt_evt_free_decoder(decoder);
        }
    }
}

/* No shorter form could have held the address. */
static void test_shortest_form(void)
{
    struct pt_config config = trace_jumps(0, 1000000000);
    struct pt_packet_decoder *decoder = pt_pkt_alloc_decoder(&config);
    struct pt_packet packet;
    uint64_t last = 0;
    int i = 0;

    g_assert_cmpint(pt_pkt_sync_forward(decoder), >=, 0);
    while (pt_pkt_next(decoder, &packet, sizeof(packet)) >= 0) {
        if (packet.type == ppt_tip) {
            uint64_t ip = jumps[i++].target;
            unsigned differ = (g_bit_storage(ip ^ last) + 15) / 16;
            bool canonical = ip + (UINT64_C(1) << 47) < UINT64_C(1) << 48;

            g_assert_cmpint(packet.size, ==,
                            1 + 2 * MIN(differ, canonical ? 3 : 4));
            last = ip;
        }
    }
    g_assert_cmpint(i, ==, JUMPS);
    pt_pkt_free_decoder(decoder);
}

/*
 * Each CYC reaches the threshold. By a jump, they never add up to more cycles
 * than ran, nor at 25.5 to a tick than there was time for. A long wait lets
 * them catch up.
 */
static void test_cycles(void)
{
    for (uint64_t threshold = 0; threshold <= 12; threshold += 4) {
        struct pt_config config =
            trace_jumps(0xc602 | threshold << 19, 1000000000);
        struct pt_packet_decoder *decoder = pt_pkt_alloc_decoder(&config);
        uint64_t least = threshold ? 1 << (threshold - 1) : 1, sum = 0;
        uint64_t last_sum = 0, last_tsc = UINT64_C(1) << 54;
        struct pt_packet packet;
        int i = 0;

        g_assert_cmpint(pt_pkt_sync_forward(decoder), >=, 0);
        while (pt_pkt_next(decoder, &packet, sizeof(packet)) >= 0) {
            if (packet.type == ppt_cyc) {
                g_assert_cmpuint(packet.payload.cyc.value, >=, least);
                sum += packet.payload.cyc.value;
            } else if (packet.type == ppt_tip) {
                uint64_t waited = jumps[i].tsc - last_tsc;

                g_assert_cmpuint(sum, <=, jumps[i].cycles);
                g_assert_cmpuint(2 * (sum - last_sum), <=, 51 * waited);
                g_assert_true(waited < 1000 || jumps[i].cycles - sum < least);
                last_tsc = sum == last_sum ? last_tsc : jumps[i].tsc;
                last_sum = sum;
                i++;
            }
        }
        g_assert_cmpint(i, ==, JUMPS);
        pt_pkt_free_decoder(decoder);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pt/addresses-and-time", test_addresses_and_time);
    g_test_add_func("/pt/shortest-form", test_shortest_form);
    g_test_add_func("/pt/cycles", test_cycles);
    return g_test_run();
}
