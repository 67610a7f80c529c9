/*
 * The bench for unit tests.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/rig.h"

#include <string.h>

#include "hw-coresight/atb.h"

#define NOP 0xd503201f
#define BRANCH_TO_NEXT 0x14000001

uint8_t rig_ram[RAM_SIZE];
GString *rig_errors;

static bool in_ram(uint64_t address, size_t length)
{
    return address >= RAM_BASE && address + length <= RAM_BASE + RAM_SIZE;
}

static bool read_ram(uint64_t address, void *data, size_t length)
{
    return in_ram(address, length) &&
           memcpy(data, rig_ram + (address - RAM_BASE), length);
}

static bool write_ram(uint64_t address, const void *data, size_t length)
{
    return in_ram(address, length) &&
           memcpy(rig_ram + (address - RAM_BASE), data, length);
}

static void report(G_GNUC_UNUSED void *opaque, G_GNUC_UNUSED const char *rule,
                   const char *message)
{
    g_string_append_printf(rig_errors, "%s\n", message);
}

void rig_adopt(CsComponent *c)
{
    c->report = report;
    cs_reset(c);
}

void rig_expect_error(const char *text)
{
    g_assert_cmpstr(g_strchomp(rig_errors->str), ==, text);
    g_string_truncate(rig_errors, 0);
}

static void update_now(void *opaque)
{
    RigCpu *cpu = opaque;

    etm_update(&cpu->etm, &cpu->cpu);
}

static uint64_t read_cycles(void *opaque)
{
    return ((RigCpu *)opaque)->instructions;
}

static uint64_t read_timestamp(void *opaque)
{
    return 2 * read_cycles(opaque);
}

void rig_set_up(Rig *rig, G_GNUC_UNUSED const void *unused)
{
    static const EtmHost host = {update_now, read_timestamp, read_cycles};
    static const TmcBus bus = {read_ram, write_ram};

    rig_errors = g_string_new(NULL);
    tmc_init_etr(&rig->etr, &bus);
    rig_adopt(&rig->etr.component);
    funnel_init(&rig->funnel);
    rig_adopt(&rig->funnel.component);
    atb_connect(&rig->funnel.component, 0, &rig->etr.component, 0);
    cs_write(&rig->funnel.component, 0, 0xff);
    for (unsigned i = 0; i < RIG_CPUS; i++) {
        RigCpu *cpu = &rig->cpus[i];
        CsComponent *etm = &cpu->etm.component;

        cpu->cpu.traceable = true;
        cpu->etm.has_el2 = cpu->etm.has_cycle_counter = true;
        etm_init(&cpu->etm, &host, atb_output(etm));
        etm->opaque = cpu;
        rig_adopt(etm);
        atb_connect(etm, 0, &rig->funnel.component, i);
        cs_write(etm, TRCOSLAR, 0);
        cs_write(etm, TRCTRACEIDR, i + 1);
        cs_write(etm, TRCVICTLR, 0x201);
    }
}

void rig_tear_down(Rig *rig, G_GNUC_UNUSED const void *unused)
{
    rig_expect_error("");
    g_string_free(rig_errors, true);
    tmc_destroy(&rig->etr);
}

void rig_start_sink(Tmc *tmc)
{
    cs_write(&tmc->component, TMC_FFCR, 0x133);
    cs_write(&tmc->component, TMC_CTL, 1);
}

void rig_start_etr(Tmc *etr, uint64_t address, uint32_t size)
{
    cs_write(&etr->component, TMC_RSZ, size / 4);
    cs_write(&etr->component, TMC_DBALO, address);
    cs_write(&etr->component, TMC_DBAHI, address >> 32);
    rig_start_sink(etr);
}

void rig_stop_sink(Tmc *tmc)
{
    cs_write(&tmc->component, TMC_FFCR, 0x1133);
    cs_write(&tmc->component, TMC_FFCR, 0x1173);
    g_assert_cmphex(cs_read(&tmc->component, TMC_FFCR), ==, 0x1133);
    g_assert_cmphex(cs_read(&tmc->component, TMC_STS) & 0x4, ==, 0x4);
}

void rig_enable(RigCpu *cpu, bool enable)
{
    cs_write(&cpu->etm.component, TRCPRGCTLR, enable);
}

void rig_run(RigCpu *cpu, unsigned blocks)
{
    Etm *etm = &cpu->etm;

    for (; blocks > 0; blocks--) {
        uint64_t pc = cpu->cpu.pc += BLOCK_BYTES;

        cpu->instructions += BLOCK_INSNS;
        if (etm->trace.watch == ETM_WATCH_WAYPOINTS) {
            etm_direct_branch(etm, true, pc - 4, pc);
        } else if (etm->trace.watch == ETM_WATCH_ATOMS) {
            if (atoms_add(&etm->trace.atoms, true)) {
                etm_atoms_full(etm, pc);
            }
        }
    }
}

bool rig_read_opcode(G_GNUC_UNUSED void *opaque, uint64_t address,
                     uint32_t *opcode)
{
    *opcode = (address + 4) % BLOCK_BYTES ? NOP : BRANCH_TO_NEXT;
    return true;
}

void rig_decode(Rig *rig, unsigned cpu, Decoder decoder)
{
    CsComponent *etm = &rig->cpus[cpu].etm.component;

    decoder.registers =
        (DecoderRegisters){cs_read(etm, TRCCONFIGR), cs_read(etm, TRCTRACEIDR),
                           cs_read(etm, 0x1e0),      cs_read(etm, 0x1e4),
                           cs_read(etm, 0x1e8),      0};
    decoder.read_opcode = rig_read_opcode;
    g_assert_cmphex(cs_read(&rig->etr.component, TMC_STS) & 1, ==, 0);
    g_assert_true(
        decoder_run(&decoder, rig_ram, cs_read(&rig->etr.component, TMC_RWP)));
}
