/*
 * Every CoreSight component ends its 4 KiB block with the same management
 * registers. Software reads the ID registers to learn what the component is,
 * and sets a claim tag to tell a debugger that it is in use.
 *
 * There is no software lock here: LSR says so, and LAR ignores writes.
 *
 * Arm CoreSight Architecture Specification (IHI 0029), under each register's
 * name.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/component.h"

enum {
    ITCTRL = 0xf00,
    CLAIMSET = 0xfa0,
    CLAIMCLR = 0xfa4,
    DEVAFF0 = 0xfa8,
    DEVAFF1 = 0xfac,
    LAR = 0xfb0,
    LSR = 0xfb4,
    AUTHSTATUS = 0xfb8,
    DEVARCH = 0xfbc,
    DEVID = 0xfc8,
    DEVTYPE = 0xfcc,
    PIDR4 = 0xfd0,
    PIDR7 = 0xfdc,
    PIDR0 = 0xfe0,
    PIDR3 = 0xfec,
    CIDR0 = 0xff0,
    CIDR3 = 0xffc,
};

#define CLAIM_TAGS REG_FIELD(3, 0)

/* The component ID is a fixed preamble around its class. */
#define CIDR_PRMBL 0xb105000d
#define CIDR_CLASS REG_FIELD(15, 12)
#define CORESIGHT_CID (CIDR_PRMBL | REG_PUT(CIDR_CLASS, 9))

void cs_guest_error(CsComponent *c, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list args;

    va_start(args, format);
    message = g_strdup_vprintf(format, args);
    va_end(args);
    c->report(c->opaque, format, message);
}

/* An ID is spread over four registers, a byte in each. */
static uint32_t cs_id_byte(uint32_t id, uint32_t offset)
{
    return (uint8_t)(id >> 8 * (offset / 4 % 4));
}

uint32_t cs_read(CsComponent *c, uint32_t offset)
{
    uint32_t value = 0;

    switch (offset) {
    case ITCTRL:
    case LSR:
        return 0;
    case DEVAFF0:
        return (uint32_t)c->identity.devaff;
    case DEVAFF1:
        return c->identity.devaff >> 32;
    case CLAIMSET:
        return CLAIM_TAGS;
    case CLAIMCLR:
        return c->claim;
    case AUTHSTATUS:
        return c->identity.authstatus;
    case DEVARCH:
        return c->identity.devarch;
    case DEVID:
        return c->identity.devid;
    case DEVTYPE:
        return c->identity.devtype;
    case PIDR4 ... PIDR7:
        return cs_id_byte(JEP106_ARM_CONTINUATION, offset);
    case PIDR0 ... PIDR3:
        return cs_id_byte(c->identity.pid, offset);
    case CIDR0 ... CIDR3:
        return cs_id_byte(CORESIGHT_CID, offset);
    default:
        if (!c->ops->read(c, offset, &value)) {
            cs_guest_error(c, "no readable register at 0x%03x", offset);
        }
        return value;
    }
}

void cs_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    switch (offset) {
    case LAR:
        break;
    case CLAIMSET:
        c->claim |= value & CLAIM_TAGS;
        break;
    case CLAIMCLR:
        c->claim &= ~value;
        break;
    default:
        if (!c->ops->write(c, offset, value)) {
            cs_guest_error(c, "no writable register at 0x%03x", offset);
        }
    }
}

void cs_reset(CsComponent *c)
{
    c->claim = 0;
    c->ops->reset(c);
}
