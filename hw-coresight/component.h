/*
 * What all CoreSight components share: a 4 KiB block of registers that ends in
 * the management registers, and ports on the trace bus (ATB).
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_COMPONENT_H
#define HW_CORESIGHT_COMPONENT_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hw-common/fields.h"

#define CS_BLOCK_SIZE 0x1000
#define CS_MAX_INPUTS 8
#define CS_MAX_OUTPUTS 2

/* A result of CsOps.route(): the component stores the trace itself. */
#define CS_ROUTE_CAPTURE (1u << CS_MAX_OUTPUTS)

typedef struct CsComponent CsComponent;

/* The far end of a connection; @peer is NULL if the port is not wired. */
typedef struct CsLink {
    CsComponent *peer;
    unsigned port;
} CsLink;

typedef enum CsRequest {
    CS_REQUEST_FLUSH, /* send what is buffered */
    CS_REQUEST_SYNC,  /* repeat the sync packets soon */
} CsRequest;

/* The peripheral ID of the part with this number, designed by Arm. */
#define PIDR_PART REG_FIELD(11, 0)
#define PIDR_DES REG_FIELD(18, 12)
#define PIDR_JEDEC REG_BIT(19)
#define JEP106_ARM_ID 0x3b
#define JEP106_ARM_CONTINUATION 4
#define CS_ARM_PART(number) \
    (PIDR_JEDEC | REG_PUT(PIDR_DES, JEP106_ARM_ID) | REG_PUT(PIDR_PART, number))

#define DEVTYPE_MAJOR REG_FIELD(3, 0)
#define DEVTYPE_SUB REG_FIELD(7, 4)
#define CS_DEVTYPE(major, sub) \
    (REG_PUT(DEVTYPE_MAJOR, major) | REG_PUT(DEVTYPE_SUB, sub))
#define DEVTYPE_SINK_BUFFER CS_DEVTYPE(1, 2)
#define DEVTYPE_LINK_FUNNEL CS_DEVTYPE(2, 1)
#define DEVTYPE_LINK_FILTER CS_DEVTYPE(2, 2)
#define DEVTYPE_LINK_FIFO CS_DEVTYPE(2, 3)
#define DEVTYPE_SOURCE_PROCESSOR CS_DEVTYPE(3, 1)

/* Invasive and non-invasive debug of Non-secure state, and the last of Secure.
 */
#define AUTHSTATUS_NSID REG_FIELD(1, 0)
#define AUTHSTATUS_NSNID REG_FIELD(3, 2)
#define AUTHSTATUS_SNID REG_FIELD(7, 6)
#define AUTH_DISABLED 2
#define AUTH_ENABLED 3

typedef struct CsIdentity {
    uint32_t pid;
    uint32_t devtype;
    uint32_t devid;
    uint32_t devarch;
    uint32_t authstatus;
    uint64_t devaff; /* the MPIDR of the CPU that it belongs to, or 0 */
} CsIdentity;

/*
 * Callers serialise read, write and reset. The bus operations run on any
 * thread at any time.
 */
typedef struct CsOps {
    /* These return false if there is no such register. */
    bool (*read)(CsComponent *c, uint32_t offset, uint32_t *value);
    bool (*write)(CsComponent *c, uint32_t offset, uint32_t value);
    void (*reset)(CsComponent *c);

    /* Links and sinks: a mask of the outputs that this trace goes on to. */
    unsigned (*route)(CsComponent *c, unsigned port, uint8_t id);
    /* Sinks: store trace. */
    void (*capture)(CsComponent *c, uint8_t id, const uint8_t *data,
                    size_t length);
    /* Sources: act on a sink's request. */
    void (*request)(CsComponent *c, CsRequest request);
} CsOps;

struct CsComponent {
    const CsOps *ops;
    const char *name;
    CsIdentity identity;
    CsLink inputs[CS_MAX_INPUTS];
    CsLink outputs[CS_MAX_OUTPUTS];
    uint32_t claim;

    /* Told of each guest error. @rule is the same for errors of one kind. */
    void (*report)(void *opaque, const char *rule, const char *message);
    void *opaque;
};

uint32_t cs_read(CsComponent *c, uint32_t offset);
void cs_write(CsComponent *c, uint32_t offset, uint32_t value);
void cs_reset(CsComponent *c);

G_GNUC_PRINTF(2, 3)
void cs_guest_error(CsComponent *c, const char *format, ...);

#endif
