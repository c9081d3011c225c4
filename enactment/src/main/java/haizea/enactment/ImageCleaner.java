package haizea.enactment;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.settings.ImageSettings;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Removes the images from hosts that no longer need them. */
final class ImageCleaner {
    private static final long IMAGE_ROUND_MILLIS = 30_000;

    private final Workshop shop;
    private final Watch watch;
    private final Actions actions;
    private final Roster roster;
    private final ImageSettings images;
    private final ImageCaches caches;
    private final @Nullable Disks disks;

    private final Set<String> hostsBeingTidied = new HashSet<>();
    private long imagesDueAt = Long.MIN_VALUE;

    ImageCleaner(Workshop shop, Watch watch, Actions actions, Roster roster, ImageSettings images) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.roster = roster;
        this.images = images;
        caches = new ImageCaches(images);
        disks = shop.hypervisor().disks().orElse(null);
    }

    /** The same changes give the same caches as the scheduler plans with. */
    void leaseChanged(Lease before, Lease after) {
        caches.leaseChanged(before, after, 0);
    }

    /** A disk has gone, and may have been the last on its image. */
    void lookSoon() {
        imagesDueAt = Long.MIN_VALUE;
    }

    /** Without planned transfers, images are simply there, so a host keeps all that still exist. */
    void dropImages(Collection<Tenancy> tenancies) {
        if (disks == null || shop.now() < imagesDueAt) {
            return;
        }
        imagesDueAt = shop.now() + IMAGE_ROUND_MILLIS;
        Set<List<String>> wanted = new HashSet<>();
        for (Tenancy tenancy : tenancies) {
            DiskImage image = tenancy.isFinished() || tenancy.lease().plan().isEmpty()
                    ? null
                    : tenancy.lease().request().image();
            if (image != null) {
                tenancy.members().forEach(vm -> wanted.add(List.of(roster.name(tenancy.plannedHost(vm)), image.id())));
            }
        }
        List<String> hosts = roster.hosts().stream().map(Stored.Host::name).toList();
        hosts.forEach(host ->
                caches.imagesOn(roster.number(host)).forEach(image -> wanted.add(List.of(host, image.id()))));
        for (String host : hosts) {
            if (watch.isFresh(host, 0)
                    && actions.hasTurn(Actions.Kind.TIDY, host)
                    && watch.host(host).status() == HostCondition.Status.OPEN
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
