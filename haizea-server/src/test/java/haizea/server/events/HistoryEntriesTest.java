package haizea.server.events;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Outcome;
import haizea.core.lease.Timing;
import haizea.core.reason.ReasonCode;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryEntriesTest {
    private static final Lease NEW =
            Lease.submitted(LeaseRequest.of(1, Timing.bestEffort(0, 60), Nodes.of(2, Capacity.of(100, 1024)), true), 0);

    private static Lease queued(String admin, int vms) {
        return NEW.queued()
                .asking(NEW.request()
                        .with(NEW.request().timing(), Nodes.of(vms, Capacity.of(100, 1024)))
                        .withOverride(admin));
    }

    private static List<String> lines(Lease before, Lease after) {
        return HistoryEntries.of(before, after).stream()
                .map(HistoryEntries.Happening::text)
                .toList();
    }

    @Test
    void anOverrideIsToldWhenItIsGivenUsedOrDropped() {
        assertThat(lines(NEW, queued("root", 2))).containsExactly("Accepted", "Limits overridden by root");
        assertThat(lines(queued(null, 2), queued("", 2))).containsExactly("Limits overridden by an admin");
        assertThat(lines(NEW, queued("root", 2).finished(Outcome.rejected(ReasonCode.NO_ROOM.because("no room")))))
                .containsExactly("Rejected: no room");

        assertThat(lines(queued("root", 2), queued("root", 3)))
                .containsExactly("Changed: VMs 2 to 3", "Limits overridden by root");
        assertThat(lines(queued("root", 2), queued("root", 1))).containsExactly("Changed: VMs 2 to 1");
        assertThat(lines(queued("root", 2), queued(null, 3)))
                .containsExactly("Changed: VMs 2 to 3", "Held to the limits again");
    }
}
