/*
 * A virtio file system device whose server is inside QEMU. It serves each
 * request as it takes it from the queue, so with ioeventfd=off the reply is
 * there before the guest's next instruction, whatever the host is doing.
 *
 *   fsdevs  the ids of -fsdev options, separated by ':'. Only their path and
 *           readonly count. Each is an entry of the top folder
 *   settled those of the ids whose files the guest may cache
 *   tag     the name under which the guest mounts the device
 *   owner   the guest's uid for the user who runs QEMU
 *   epoch   makes the files deterministic, as ShareConfig describes
 *   pause   stops the machine at the guest's first request, and serves that
 *           when the machine goes on, in this QEMU or in another
 *
 * A machine can be saved as long as no mount has been served.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "fsdev/qemu-fsdev.h"
#include "hw/core/cpu.h"
#include "hw/qdev-properties.h"
#include "hw/virtio/virtio-pci.h"
#include "hw/virtio/virtio.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/guest-random.h"
#include "qemu/iov.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "standard-headers/linux/virtio_fs.h"
#include "system/cpus.h"
#include "system/runstate.h"

#include "hw-common/note.h"
#include "hw-share/server.h"

#define TYPE_VIRTIO_SHARE "virtio-share-device"
#define TYPE_VIRTIO_SHARE_PCI "virtio-share-pci-base"
OBJECT_DECLARE_SIMPLE_TYPE(VirtioShare, VIRTIO_SHARE)
OBJECT_DECLARE_SIMPLE_TYPE(VirtioSharePci, VIRTIO_SHARE_PCI)

/* One for requests of high priority, and one for all others. */
#define QUEUES 2
#define QUEUE_SIZE 512

struct VirtioShare {
    VirtIODevice parent;
    char *fsdevs, *settled, *tag;
    bool pause, asked;
    ShareConfig config;
    ShareServer *server;
    void *request, *reply;
};

struct VirtioSharePci {
    VirtIOPCIProxy parent;
    VirtioShare share;
};

static int64_t virtio_share_clock_ns(void)
{
    return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static void virtio_share_data_lost(const char *path, int error)
{
    static bool told;
    g_autofree char *name = g_strescape(path, NULL);

    if (!told) {
        g_autofree char *text = g_strconcat(name, ": ", strerror(error), NULL);

        note_data_lost("virtio-share", text);
    }
    told = true;
}

static void virtio_share_serve(VirtIODevice *vdev, VirtQueue *queue)
{
    VirtioShare *share = VIRTIO_SHARE(vdev);
    VirtQueueElement *element;

    while ((element = virtqueue_pop(queue, sizeof(*element)))) {
        size_t size = iov_to_buf(element->out_sg, element->out_num, 0,
                                 share->request, SHARE_MAX_MESSAGE);

        size = share_server_serve(share->server, share->request, size,
                                  share->reply);
        size = iov_from_buf(element->in_sg, element->in_num, 0, share->reply,
                            size);
        virtqueue_push(queue, element, size);
        g_free(element);
    }
    virtio_notify(vdev, queue);
}

/*
 * A request to stop would be seen only after the main loop has found the CPU
 * at rest and, under -icount, moved the clock on to the next timer.
 */
static void virtio_share_stop(void *opaque)
{
    vm_stop(RUN_STATE_PAUSED);
}

static void virtio_share_notified(VirtIODevice *vdev, VirtQueue *queue)
{
    VirtioShare *share = VIRTIO_SHARE(vdev);
    bool first = !share->asked && !virtio_queue_empty(queue);

    share->asked |= first;
    /* A snapshot lacks the state of -seed, so start afresh as its QEMU does. */
    if (first && share->config.epoch && current_cpu) {
        qemu_guest_random_seed_thread_part2(current_cpu->random_seed);
    }
    if (first && share->pause) {
        aio_bh_schedule_oneshot(qemu_get_aio_context(), virtio_share_stop,
                                NULL);
        cpu_stop_current();
    } else if (!share->pause) {
        virtio_share_serve(vdev, queue);
    }
}

/* This is also called when the machine goes on, before its CPUs do. */
static void virtio_share_set_status(VirtIODevice *vdev, uint8_t status)
{
    VirtioShare *share = VIRTIO_SHARE(vdev);

    for (int i = 0; i < QUEUES; i++) {
        VirtQueue *queue = virtio_get_queue(vdev, i);

        if (vdev->vm_running && status & VIRTIO_CONFIG_S_DRIVER_OK &&
            !virtio_queue_empty(queue)) {
            share->asked = true;
            share->pause = false;
            virtio_share_serve(vdev, queue);
        }
    }
}

static void virtio_share_get_config(VirtIODevice *vdev, uint8_t *bytes)
{
    struct virtio_fs_config config = {
        .num_request_queues = cpu_to_le32(QUEUES - 1),
    };

    g_strlcpy((char *)config.tag, VIRTIO_SHARE(vdev)->tag, sizeof(config.tag));
    memcpy(bytes, &config, sizeof(config));
}

static uint64_t virtio_share_get_features(VirtIODevice *vdev, uint64_t features,
                                          Error **errp)
{
    return features;
}

static void virtio_share_reset(VirtIODevice *vdev)
{
    share_server_reset(VIRTIO_SHARE(vdev)->server);
}

static bool virtio_share_add_folders(VirtioShare *share, Error **errp)
{
    g_auto(GStrv) ids = g_strsplit(share->fsdevs, ":", -1);
    g_auto(GStrv) settled = g_strsplit(share->settled ?: "", ":", -1);

    for (char **id = ids; *id; id++) {
        const FsDriverEntry *fsdev = get_fsdev_fsentry(*id);
        ShareAccess access = SHARE_WRITABLE;
        int error;

        if (!fsdev || !fsdev->path) {
            error_setg(errp, "no -fsdev with a path has the id '%s'", *id);
            return false;
        }
        if (g_strv_contains((const char **)settled, *id)) {
            access = SHARE_SETTLED;
        } else if (fsdev->export_flags & V9FS_RDONLY) {
            access = SHARE_READ_ONLY;
        }
        error = share_server_add(share->server, *id, fsdev->path, access);
        if (error) {
            error_setg_errno(errp, -error, "cannot share %s", fsdev->path);
            return false;
        }
    }
    return true;
}

static void virtio_share_realize(DeviceState *dev, Error **errp)
{
    VirtIODevice *vdev = VIRTIO_DEVICE(dev);
    VirtioShare *share = VIRTIO_SHARE(dev);

    if (!share->fsdevs || !share->tag) {
        error_setg(errp, "give both fsdevs and tag");
        return;
    }
    share->config.clock_ns = virtio_share_clock_ns;
    share->config.data_lost = virtio_share_data_lost;
    share->server = share_server_new(&share->config);
    if (!virtio_share_add_folders(share, errp)) {
        share_server_free(share->server);
        return;
    }
    share->request = g_malloc(SHARE_MAX_MESSAGE);
    share->reply = g_malloc(SHARE_MAX_MESSAGE);
    virtio_init(vdev, VIRTIO_ID_FS, sizeof(struct virtio_fs_config));
    for (int i = 0; i < QUEUES; i++) {
        virtio_add_queue(vdev, QUEUE_SIZE, virtio_share_notified);
    }
}

static int virtio_share_pre_save(void *opaque)
{
    if (share_server_is_mounted(VIRTIO_SHARE(opaque)->server)) {
        error_report("a guest that has mounted its shared folders cannot be "
                     "saved");
        return -EBUSY;
    }
    return 0;
}

static const VMStateDescription virtio_share_vmstate = {
    .name = "virtio-share",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = virtio_share_pre_save,
    .fields =
        (const VMStateField[]){VMSTATE_VIRTIO_DEVICE, VMSTATE_END_OF_LIST()},
};

static const Property virtio_share_properties[] = {
    DEFINE_PROP_STRING("fsdevs", VirtioShare, fsdevs),
    DEFINE_PROP_STRING("settled", VirtioShare, settled),
    DEFINE_PROP_BOOL("pause", VirtioShare, pause, false),
    DEFINE_PROP_STRING("tag", VirtioShare, tag),
    DEFINE_PROP_UINT32("owner", VirtioShare, config.owner, 0),
    DEFINE_PROP_UINT32("epoch", VirtioShare, config.epoch, 0),
};

static void virtio_share_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);
    VirtioDeviceClass *vdc = VIRTIO_DEVICE_CLASS(class);

    dc->desc = "Shared folders over virtio-fs";
    dc->vmsd = &virtio_share_vmstate;
    dc->hotpluggable = false;
    device_class_set_props(dc, virtio_share_properties);
    set_bit(DEVICE_CATEGORY_STORAGE, dc->categories);
    vdc->realize = virtio_share_realize;
    vdc->reset = virtio_share_reset;
    vdc->set_status = virtio_share_set_status;
    vdc->get_config = virtio_share_get_config;
    vdc->get_features = virtio_share_get_features;
}

static void virtio_share_pci_realize(VirtIOPCIProxy *proxy, Error **errp)
{
    /* One more vector is for changes of the configuration. */
    proxy->nvectors = QUEUES + 1;
    qdev_realize(DEVICE(&VIRTIO_SHARE_PCI(proxy)->share), BUS(&proxy->bus),
                 errp);
}

static const Property virtio_share_pci_properties[] = {
    DEFINE_PROP_BIT("ioeventfd", VirtIOPCIProxy, flags,
                    VIRTIO_PCI_FLAG_USE_IOEVENTFD_BIT, false),
};

static void virtio_share_pci_class_init(ObjectClass *class, void *data)
{
    device_class_set_props(DEVICE_CLASS(class), virtio_share_pci_properties);
    DEVICE_CLASS(class)->hotpluggable = false;
    set_bit(DEVICE_CATEGORY_STORAGE, DEVICE_CLASS(class)->categories);
    VIRTIO_PCI_CLASS(class)->realize = virtio_share_pci_realize;
    PCI_DEVICE_CLASS(class)->class_id = PCI_CLASS_STORAGE_OTHER;
}

static void virtio_share_pci_init(Object *object)
{
    VirtioSharePci *pci = VIRTIO_SHARE_PCI(object);

    virtio_instance_init_common(object, &pci->share, sizeof(pci->share),
                                TYPE_VIRTIO_SHARE);
}

static void virtio_share_register(void)
{
    static const TypeInfo device = {
        .name = TYPE_VIRTIO_SHARE,
        .parent = TYPE_VIRTIO_DEVICE,
        .instance_size = sizeof(VirtioShare),
        .class_init = virtio_share_class_init,
    };
    static const VirtioPCIDeviceTypeInfo pci = {
        .base_name = TYPE_VIRTIO_SHARE_PCI,
        .non_transitional_name = "virtio-share-pci",
        .instance_size = sizeof(VirtioSharePci),
        .instance_init = virtio_share_pci_init,
        .class_init = virtio_share_pci_class_init,
    };

    type_register_static(&device);
    virtio_pci_types_register(&pci);
}

type_init(virtio_share_register)
