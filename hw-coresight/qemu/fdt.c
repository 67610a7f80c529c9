/*
 * The device tree nodes of the components, derived from their links.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "system/device_tree.h"

#include "hw-coresight/qemu/device.h"

static char *coresight_fdt_node_path(const CsComponent *c)
{
    const CoreSightDevice *dev = c->opaque;

    return CORESIGHT_DEVICE_GET_CLASS(dev)->is_in_cpu
               ? g_strconcat("/", dev->name, NULL)
               : g_strdup_printf("/%s@%" PRIx64, dev->name, dev->address);
}

static char *coresight_fdt_endpoint_path(const CsComponent *c, const char *side,
                                         unsigned port)
{
    g_autofree char *node = coresight_fdt_node_path(c);

    return g_strdup_printf("%s/%s-ports/port@%u/endpoint", node, side, port);
}

static void coresight_fdt_add_ports(void *fdt, const CsComponent *c,
                                    const char *side, const CsLink *links,
                                    unsigned count)
{
    for (unsigned i = count; i-- > 0;) {
        g_autofree char *endpoint = coresight_fdt_endpoint_path(c, side, i);
        g_autofree char *port = g_path_get_dirname(endpoint);
        g_autofree char *ports = g_path_get_dirname(port);

        if (links[i].peer) {
            qemu_fdt_add_path(fdt, endpoint);
            qemu_fdt_setprop_cell(fdt, ports, "#address-cells", 1);
            qemu_fdt_setprop_cell(fdt, ports, "#size-cells", 0);
            qemu_fdt_setprop_cell(fdt, port, "reg", i);
            qemu_fdt_setprop_cell(fdt, endpoint, "phandle",
                                  qemu_fdt_alloc_phandle(fdt));
        }
    }
}

static void coresight_fdt_add_node(void *fdt, CoreSightDevice *dev)
{
    const CoreSightDeviceClass *class = CORESIGHT_DEVICE_GET_CLASS(dev);
    const CsComponent *c = dev->component;
    const char *compatible[] = {class->compatible, "arm,primecell"};
    g_autofree char *node = coresight_fdt_node_path(c);

    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string_array(fdt, node, "compatible", (char **)compatible,
                                  class->is_in_cpu ? 1 : 2);
    if (!class->is_in_cpu) {
        qemu_fdt_setprop_sized_cells(fdt, node, "reg", 2, dev->address, 2,
                                     CS_BLOCK_SIZE);
        qemu_fdt_setprop_phandle(fdt, node, "clocks", "/apb-pclk");
        qemu_fdt_setprop_string(fdt, node, "clock-names", "apb_pclk");
    }
    if (class->describe) {
        class->describe(dev, fdt, node);
    }
    coresight_fdt_add_ports(fdt, c, "out", c->outputs, CS_MAX_OUTPUTS);
    coresight_fdt_add_ports(fdt, c, "in", c->inputs, CS_MAX_INPUTS);
}

static void coresight_fdt_join_outputs(void *fdt, const CsComponent *c)
{
    for (unsigned i = 0; i < CS_MAX_OUTPUTS && c->outputs[i].peer; i++) {
        g_autofree char *from = coresight_fdt_endpoint_path(c, "out", i);
        g_autofree char *to = coresight_fdt_endpoint_path(
            c->outputs[i].peer, "in", c->outputs[i].port);

        qemu_fdt_setprop_phandle(fdt, from, "remote-endpoint", to);
        qemu_fdt_setprop_phandle(fdt, to, "remote-endpoint", from);
    }
}

void coresight_add_to_fdt(void *fdt, CoreSightDevice *const *devices,
                          unsigned count)
{
    /* libfdt puts each new node first, and Linux numbers devices in order. */
    for (unsigned i = count; i-- > 0;) {
        coresight_fdt_add_node(fdt, devices[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        coresight_fdt_join_outputs(fdt, devices[i]->component);
    }
}
