package haizea.enactment.disks;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.enactment.act.Actions;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Stored;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Hypervisor;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the images from hosts that no longer need them. */
public final class ImageCleaner {
    private static final long IMAGE_ROUND_MILLIS = 30_000;

    private final SupervisorClock clock;
    private final HostPoller poller;
    private final Actions actions;
    private final HostRegistry registry;
    private final ImageSettings images;
    private final ImageCaches caches;
    private final @Nullable Disks disks;

    private final Set<String> hostsBeingTidied = new HashSet<>();
    private long imagesDueAt = Long.MIN_VALUE;

    public ImageCleaner(
            Hypervisor hypervisor,
            SupervisorClock clock,
            HostPoller poller,
            Actions actions,
            HostRegistry registry,
            ImageSettings images) {
        this.clock = clock;
        this.poller = poller;
        this.actions = actions;
        this.registry = registry;
        this.images = images;
        caches = new ImageCaches(images);
        disks = hypervisor.disks().orElse(null);
    }

    /** The same changes give the same caches as the scheduler plans with. */
    public void leaseChanged(Lease before, Lease after) {
        caches.leaseChanged(before, after, 0);
    }

    /** A disk has gone, and may have been the last on its image. */
    public void lookSoon() {
        imagesDueAt = Long.MIN_VALUE;
    }

    /** Without planned transfers, images are simply there, so a host keeps all that still exist. */
    public void dropImages(Collection<LeaseVms> leases) {
        if (disks == null || clock.millis() < imagesDueAt) {
            return;
        }
        imagesDueAt = clock.millis() + IMAGE_ROUND_MILLIS;
        Set<List<String>> wanted = new HashSet<>();
        for (LeaseVms leaseVms : leases) {
            DiskImage image = leaseVms.isFinished() || leaseVms.lease().plan().isEmpty()
                    ? null
                    : leaseVms.lease().request().image();
            if (image != null) {
                leaseVms.members()
                        .forEach(vm -> wanted.add(List.of(registry.name(leaseVms.plannedHost(vm)), image.id())));
            }
        }
        List<String> hosts = registry.hosts().stream().map(Stored.Host::name).toList();
        hosts.forEach(host ->
                caches.imagesOn(registry.number(host)).forEach(image -> wanted.add(List.of(host, image.id()))));
        for (String host : hosts) {
            if (poller.isFresh(host, 0)
                    && actions.hasTurn(Actions.Kind.TIDY, host)
                    && poller.host(host).status() == HostCondition.Status.OPEN
                    && hostsBeingTidied.add(host)) {
                actions.begin(
                        Actions.Kind.TIDY,
                        host,
                        () -> requireNonNull(disks)
                                .dropImages(
                                        host,
                                        (where, image) ->
                                                !images.transferred() || wanted.contains(List.of(where, image))),
                        (failure, millis) -> hostsBeingTidied.remove(host));
            }
        }
    }
}
