/*
 * A libFuzzer target: any register accesses to an ETM, a funnel, an ETF, a
 * replicator and an ETR, and any scatter-gather table, while a CPU does
 * anything.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "hw-coresight/atb.h"
#include "tests/fuzz-input.h"
#include "hw-coresight/tests/rig.h"

#define TABLE_SIZE 0x4000

static void access_register(Input *input, CsComponent *c)
{
    uint32_t choice = take(input, 2);
    uint32_t offset = choice % CS_BLOCK_SIZE & ~3u;

    if (choice & 1) {
        cs_read(c, offset);
    } else {
        cs_write(c, offset, take(input, 1 + choice / CS_BLOCK_SIZE % 4));
    }
}

static void write_table(Input *input)
{
    uint32_t entry = GUINT32_TO_LE(RAM_BASE >> 8 | take(input, 1));

    memcpy(rig_ram + (take(input, 2) % TABLE_SIZE & ~3u), &entry, 4);
}

static void change_state(Input *input, RigCpu *cpu)
{
    uint32_t bits = take(input, 1);

    cpu->cpu.el = bits % 3;
    cpu->cpu.traceable = bits >> 4;
    cpu->cpu.contextidr_el1 = cpu->cpu.vmid = bits & 8;
}

/* Some instructions run, and then something ends the run. */
static void execute(Input *input, RigCpu *cpu)
{
    Etm *etm = &cpu->etm;
    uint32_t choice = take(input, 1) % 7;
    uint64_t pc = cpu->cpu.pc += 4 * take(input, 1);
    bool watched = etm->trace.watch != ETM_WATCH_NOTHING;

    cpu->instructions += take(input, 1) << choice * 2;
    if (choice == 0 && watched) {
        cpu->cpu.pc = take(input, 1 + take(input, 1) % 8);
        etm_indirect_branch(etm, pc, cpu->cpu.pc);
    } else if (choice == 1 && watched) {
        cpu->cpu.pc += 4;
        cpu->cpu.contextidr_el2++;
        etm_isb(etm, &cpu->cpu);
    } else if (choice == 2 || choice == 3) {
        if (watched && choice == 2) {
            etm_exception(etm, ARM_EXCEPTION_IRQ, pc);
        } else if (watched) {
            etm_exception_return(etm, pc);
        }
        change_state(input, cpu);
        etm_arrive(etm, &cpu->cpu);
    } else if (choice == 4) {
        change_state(input, cpu);
        etm_update(etm, &cpu->cpu);
    } else {
        rig_run(cpu, take(input, 1));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, size};
    Rig rig = {0};
    Tmc etf = {0};
    CsSwitch replicator = {0};
    CsComponent *path[] = {&rig.cpus[0].etm.component, &rig.funnel.component,
                           &etf.component, &replicator.component,
                           &rig.etr.component};

    memset(rig_ram, 0, TABLE_SIZE);
    rig_set_up(&rig, NULL);
    tmc_init_embedded(&etf, TMC_ETF, 256);
    replicator_init(&replicator);
    rig_adopt(&etf.component);
    rig_adopt(&replicator.component);
    for (size_t i = 1; i < G_N_ELEMENTS(path); i++) {
        atb_connect(path[i - 1], 0, path[i], 0);
    }
    cs_write(&etf.component, TMC_MODE, take(&input, 1) & 2);
    rig_start_sink(&etf);
    rig_start_etr(&rig.etr, RAM_BASE, TABLE_SIZE);
    rig.cpus[0].etm.overflow_every = take(&input, 1) & 0x80;

    while (input.size > 0) {
        uint32_t choice = take(&input, 1);

        if (choice < 128) {
            access_register(&input, path[choice % G_N_ELEMENTS(path)]);
        } else if (choice < 144) {
            rig_enable(&rig.cpus[0], choice & 1);
        } else if (choice < 160) {
            write_table(&input);
        } else {
            execute(&input, &rig.cpus[0]);
        }
    }
    /* A snapshot of any state that a guest can reach must load again. */
    etm_machine_stopped(&rig.cpus[0].etm);
    g_assert_true(etm_state_loaded(&rig.cpus[0].etm));
    g_assert_true(tmc_state_loaded(&etf) && tmc_state_loaded(&rig.etr));
    g_string_truncate(rig_errors, 0);
    rig_tear_down(&rig, NULL);
    tmc_destroy(&etf);
    return 0;
}
