/*
 * Walks over the wiring: downstream with trace, upstream with a request.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/atb.h"

void atb_connect(CsComponent *from, unsigned output, CsComponent *to,
                 unsigned input)
{
    from->outputs[output] = (CsLink){to, input};
    to->inputs[input] = (CsLink){from, output};
}

/* Collect the sinks that trace reaches from @link; return the new count. */
static unsigned atb_find_sinks(CsLink link, uint8_t id, CsComponent **sinks,
                               unsigned count, unsigned limit)
{
    CsComponent *c = link.peer;
    unsigned route = c ? c->ops->route(c, link.port, id) : 0;

    if ((route & CS_ROUTE_CAPTURE) && count < limit) {
        sinks[count++] = c;
    }
    for (unsigned i = 0; i < CS_MAX_OUTPUTS; i++) {
        if (route & (1u << i)) {
            count = atb_find_sinks(c->outputs[i], id, sinks, count, limit);
        }
    }
    return count;
}

void atb_send(CsComponent *source, uint8_t id, const uint8_t *data,
              size_t length)
{
    /* No topology has more than one replicator on a path. */
    CsComponent *sinks[CS_MAX_OUTPUTS];
    unsigned count =
        atb_find_sinks(source->outputs[0], id, sinks, 0, G_N_ELEMENTS(sinks));

    for (unsigned i = 0; i < count; i++) {
        sinks[i]->ops->capture(sinks[i], id, data, length);
    }
}

static void atb_output_write(void *source, uint8_t id, const uint8_t *data,
                             size_t length)
{
    if (atb_id_is_valid(id)) {
        atb_send(source, id, data, length);
    }
}

static const char *atb_output_name(void *source, uint8_t id)
{
    CsComponent *sink = NULL;

    atb_find_sinks(((CsComponent *)source)->outputs[0], id, &sink, 0, 1);
    return sink ? sink->name : NULL;
}

TraceSink atb_output(CsComponent *source)
{
    return (TraceSink){atb_output_write, atb_output_name, source, false};
}

static void atb_ask_sources(CsComponent *c, CsRequest request)
{
    if (c->ops->request) {
        c->ops->request(c, request);
    }
    for (unsigned i = 0; i < CS_MAX_INPUTS; i++) {
        if (c->inputs[i].peer) {
            atb_ask_sources(c->inputs[i].peer, request);
        }
    }
}

void atb_flush(CsComponent *c)
{
    atb_ask_sources(c, CS_REQUEST_FLUSH);
}

void atb_request_sync(CsComponent *c)
{
    atb_ask_sources(c, CS_REQUEST_SYNC);
}
