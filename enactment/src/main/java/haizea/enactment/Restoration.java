package haizea.enactment;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows from a store that may be older than the hosts, as one from a backup is: new leases get ids that no host
 * knows, and after a restore no VM starts until every host has said what it runs.
 */
final class Restoration {
    private final Workshop shop;
    private final Watch watch;
    private final boolean isRestored;
    private int lastId;
    private boolean isWaiting;
    private @Nullable List<String> noted;

    Restoration(Workshop shop, Watch watch) {
        this.shop = shop;
        this.watch = watch;
        isRestored = shop.desk().notes(Stored.RESTORED).containsKey(Stored.RESTORED);
        lastId = Integer.parseInt(shop.desk().notes(Stored.LAST_ID).getOrDefault(Stored.LAST_ID, "0"));
        isWaiting = isRestored;
    }

    /** Whether this server began on a backup. */
    boolean isRestored() {
        return isRestored;
    }

    /** The hosts on which VMs may run that the backup has elsewhere. */
    List<String> awaitedHosts() {
        return isWaiting ? watch.unheard() : List.of();
    }

    /** After each step. Where owners can edit their VMs, the ids there count only after a restore. */
    void update(Notebook notebook, boolean hasSteered) {
        if (watch.lastLease() > lastId && (isWaiting || shop.hypervisor().isExclusive())) {
            lastId = watch.lastLease();
            notebook.put(Stored.LAST_ID, Integer.toString(lastId));
        }
        if (isWaiting && hasSteered && !awaitedHosts().equals(noted)) {
            noted = awaitedHosts();
            isWaiting = !noted.isEmpty();
            notebook.put(Stored.RESTORED, String.join(", ", noted));
        }
    }
}
