package haizea.sim;

import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import java.util.Collections;
import java.util.List;

/** Checks what really happens against capacity and promises, with its own books and none of the slot table's code. */
final class SanityCheck implements Probe {
    private final List<String> resources;
    private final long[][] free;
    private boolean anyFailure;

    SanityCheck(Site site) {
        resources = site.resources();
        free = site.hosts().sets().stream()
                .flatMap(set -> Collections.nCopies(set.count(), set.each()).stream())
                .map(host -> resources.stream().mapToLong(host::amount).toArray())
                .toArray(long[][]::new);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (before.stage().occupiesHosts()) {
            occupy(before, -1, now);
        }
        if (after.stage().occupiesHosts()) {
            occupy(after, 1, now);
        }
        // A host's failure can break any promise but that of capacity.
        if (anyFailure) {
            return;
        }
        boolean interrupted = after.stage() == Stage.SUSPENDING
                || (before.stage() == Stage.STOPPING
                        && after.stage() != Stage.FINISHED
                        && after.stage() != Stage.STOPPING);
        require(!interrupted || after.request().preemptible(), after, now, "is interrupted, but is not preemptible");
        if (after.stage() == Stage.RUNNING && before.stage() != Stage.RUNNING) {
            long start = after.request().timing().start();
            require(
                    after.type() == LeaseType.ADVANCE_RESERVATION ? now == start : now >= start,
                    after,
                    now,
                    "starts at the wrong time");
        }
        require(
                before.stage() != Stage.RUNNING
                        || now <= after.request().timing().deadline(),
                after,
                now,
                "runs past its deadline");
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        anyFailure = true;
    }

    private void occupy(Lease lease, int sign, long now) {
        int[] hostOfVm = lease.slot().placement().hostOfEachVm();
        int vm = 0;
        for (NodeSet set : lease.request().nodes().sets()) {
            long[] need = resources.stream().mapToLong(set.each()::amount).toArray();
            for (int i = 0; i < set.count(); i++) {
                LiveMove move = lease.move();
                if (move != null && move.vm() == vm) {
                    take(move.host(), need, sign, lease, now);
                }
                take(hostOfVm[vm++], need, sign, lease, now);
            }
        }
    }

    private void take(int host, long[] need, int sign, Lease lease, long now) {
        for (int kind = 0; kind < need.length; kind++) {
            free[host][kind] -= sign * need[kind];
            if (free[host][kind] < 0) {
                require(false, lease, now, "overbooks " + resources.get(kind) + " on host " + (host + 1));
            }
        }
    }

    private static void require(boolean holds, Lease lease, long now, String fault) {
        if (!holds) {
            throw new IllegalStateException("Sanity check failed at " + now + " s: lease " + lease.id() + " " + fault);
        }
    }
}
