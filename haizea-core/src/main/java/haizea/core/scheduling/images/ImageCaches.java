package haizea.core.scheduling.images;

import haizea.core.lease.Delivery;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.slottable.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * The images that each host keeps. To make room, a host drops the least recently used that no lease needs; an image
 * for which that is not enough serves its lease and is not kept. It all follows from the changes of leases.
 */
public final class ImageCaches implements LeaseListener {
    private static final BitSet NOWHERE = new BitSet();

    private static final class Copy {
        final DiskImage image;
        int leases;
        boolean kept;

        Copy(DiskImage image) {
            this.image = image;
        }
    }

    private final long capacity;

    /** For each host: the images that it keeps or that leases need there, least recently used first. */
    private final List<List<Copy>> copies = new ArrayList<>();

    private final Map<DiskImage, BitSet> hostsWith = new HashMap<>();

    public ImageCaches(ImageSettings settings) {
        capacity = settings.transferred() ? settings.cacheMegabytes() : 0;
    }

    /** Not to be changed. */
    public BitSet hostsWith(DiskImage image) {
        return hostsWith.getOrDefault(image, NOWHERE);
    }

    /** The images that the host keeps, or that leases need there. */
    public List<DiskImage> imagesOn(int host) {
        return copiesOn(host).stream().map(copy -> copy.image).toList();
    }

    public long megabytesOn(int host) {
        long megabytes = 0;
        for (Copy copy : copiesOn(host)) {
            megabytes += copy.kept ? copy.image.megabytes() : 0;
        }
        return megabytes;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        DiskImage image = after.request().image();
        Delivery was = before.delivery();
        Delivery is = after.delivery();
        if (capacity == 0 || image == null || Objects.equals(was, is)) {
            return;
        }
        boolean stays = was != null && is != null && was.placement().equals(is.placement());
        boolean arrived = is != null && is.status() == Delivery.Status.ARRIVED;
        if (is != null && (arrived || !stays)) {
            forEachHost(is, host -> use(host, image, stays ? 0 : 1, arrived));
        }
        if (was != null && !stays) {
            forEachHost(was, host -> use(host, image, -1, false));
        }
    }

    private List<Copy> copiesOn(int host) {
        while (copies.size() <= host) {
            copies.add(new ArrayList<>());
        }
        return copies.get(host);
    }

    private static void forEachHost(Delivery delivery, IntConsumer action) {
        for (Run run : delivery.placement().runs()) {
            for (int host = run.firstHost(); host < run.endHost(); host++) {
                action.accept(host);
            }
        }
    }

    private void use(int host, DiskImage image, int leases, boolean arrived) {
        List<Copy> onHost = copiesOn(host);
        int index = onHost.size() - 1;
        while (index >= 0 && !onHost.get(index).image.equals(image)) {
            index--;
        }
        Copy copy = index < 0 ? new Copy(image) : onHost.remove(index);
        copy.leases += leases;
        if (arrived && !copy.kept && makeRoom(host, onHost, image.megabytes())) {
            copy.kept = true;
            hostsWith.computeIfAbsent(image, unused -> new BitSet()).set(host);
        }
        if (copy.kept || copy.leases > 0) {
            onHost.add(copy);
        }
    }

    private boolean makeRoom(int host, List<Copy> onHost, long megabytes) {
        long needed = megabytes;
        for (Copy copy : onHost) {
            needed += copy.kept && copy.leases > 0 ? copy.image.megabytes() : 0;
        }
        if (needed > capacity) {
            return false;
        }
        long excess = megabytesOn(host) + megabytes - capacity;
        for (Iterator<Copy> oldestFirst = onHost.iterator(); excess > 0; ) {
            Copy copy = oldestFirst.next();
            if (copy.leases == 0) {
                oldestFirst.remove();
                excess -= copy.image.megabytes();
                hostsWith(copy.image).clear(host);
                hostsWith.remove(copy.image, NOWHERE);
            }
        }
        return true;
    }
}
