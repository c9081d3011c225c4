package haizea.libvirt.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.config.ini.AddressRange;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.enactment.spi.Guest;
import haizea.libvirt.FakeServer;
import haizea.libvirt.connection.Names;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AddressBookTest {
    private static final long HOUR = 3600;
    private static final AddressRange RANGE = AddressRange.parse("192.0.2.10-192.0.2.12/24");
    private static final Names NAMES = new Names("5e1f0000");

    private final FakeServer server = new FakeServer(NAMES.site());
    private AddressBook book = open(RANGE);

    private AddressBook open(AddressRange range) {
        return new AddressBook(range, NAMES, server.port(), InstantSource.fixed(Instant.EPOCH));
    }

    private static Lease lease(int id, Timing timing, int vms) {
        return Lease.submitted(LeaseRequest.of(id, timing, Nodes.of(vms, Capacity.of(100, 64)), true), id);
    }

    private static Lease reservation(int id, long startHour, long hours, int vms) {
        return lease(id, Timing.reservation(0, startHour * HOUR, hours * HOUR), vms);
    }

    private static Lease bestEffort(int id, int vms) {
        return lease(id, Timing.bestEffort(0, HOUR), vms).queued();
    }

    private static Lease running(Lease lease) {
        return lease.with(Stage.RUNNING, List.of());
    }

    private static Guest guest(Lease lease) {
        return new Guest(NAMES.vm(lease.request(), 0), lease, 0, "", false, false);
    }

    private void follow(Lease... leases) {
        for (Lease lease : leases) {
            server.leases.put(lease.id(), lease);
            server.leases.values().removeIf(known -> known.stage() == Stage.FINISHED);
            book.follow(lease);
        }
    }

    private void finish(int lease) {
        follow(server.leases.get(lease).with(Stage.FINISHED, List.of()));
    }

    /** The last byte of each. */
    private List<Long> of(int lease) {
        return IntStream.range(0, 9)
                .mapToObj(vm -> book.addressOf(lease, vm))
                .flatMapToLong(OptionalLong::stream)
                .mapToObj(address -> address & 255)
                .toList();
    }

    @Test
    void reservationsShareAddressesOnlyWhenTheyAreApart() {
        follow(reservation(1, 10, 1, 2), reservation(2, 20, 1, 2), reservation(3, 11, 1, 1));

        assertThat(List.of(of(1), of(2), of(3))).containsExactly(List.of(10L, 11L), List.of(10L, 11L), List.of(12L));
        assertThatThrownBy(() -> book.requireRoom(reservation(4, 20, 1, 2).request()))
                .hasMessageContaining("1 of the site's 3");
        assertThatThrownBy(() -> book.requireRoom(bestEffort(4, 4).request()))
                .hasMessageContaining("3 of the site's 3");
    }

    @Test
    void aPromiseTakesAddressesOnlyFromABestEffortLeaseThatHasNotStarted() {
        follow(running(bestEffort(1, 1)), bestEffort(2, 2));
        assertThatThrownBy(() -> book.requireRoom(reservation(3, 10, 1, 3).request()))
                .hasMessageContaining("2 of");

        follow(reservation(3, 10, 1, 1));
        assertThat(List.of(of(1), of(2), of(3))).containsExactly(List.of(12L), List.of(), List.of(10L));
        assertThat(book.waiting()).containsExactly(2);

        finish(1);
        assertThat(of(2)).containsExactly(12L, 11L);
        assertThat(book.waiting()).isEmpty();
    }

    @Test
    void aLeaseThatRunsKeepsItsAddressWhenItIsExtended() {
        follow(running(reservation(1, 0, 1, 1)), reservation(2, 5, 1, 1));
        assertThat(of(2)).isEqualTo(of(1));

        follow(running(reservation(1, 0, 6, 1)));
        assertThat(List.of(of(1), of(2))).containsExactly(List.of(10L), List.of(11L));
    }

    @Test
    void aReservationThatIsMovedOntoAnotherGivesWay() {
        follow(reservation(1, 9, 1, 1), reservation(2, 5, 1, 1), reservation(1, 5, 1, 1));

        assertThat(List.of(of(1), of(2))).containsExactly(List.of(11L), List.of(10L));
    }

    @Test
    void addressesOutlastARestartAndLeaveNoRecords() {
        follow(bestEffort(1, 1), bestEffort(2, 2));
        finish(1);
        book = open(RANGE);
        follow(bestEffort(2, 2));
        assertThat(of(2)).containsExactly(11L, 10L);

        follow(bestEffort(2, 1));
        assertThat(of(2)).containsExactly(11L);
        finish(2);
        assertThat(server.records).isEmpty();
    }

    @Test
    void anAddressIsNotGivenWhileAFinishedLeasesVmStillHasIt() throws IOException {
        Lease first = running(bestEffort(1, 1));
        follow(first, running(bestEffort(2, 2)));
        book.found("a", Map.of(book.forBoot(guest(first), RANGE), guest(first).name()));
        finish(1);
        Lease next = running(bestEffort(3, 1));
        follow(next);
        assertThatThrownBy(() -> book.forBoot(guest(next), RANGE)).hasMessageContaining("too few addresses");

        book.found("a", Map.of());
        assertThat(of(3)).containsExactly(12L);
    }

    @Test
    void whatRunsIsBelievedOverABackup() {
        Lease first = running(bestEffort(1, 1));
        follow(first, bestEffort(2, 1));
        book.found("a", Map.of(RANGE.first() + 1, guest(first).name()));

        assertThat(List.of(of(1), of(2))).containsExactly(List.of(11L), List.of(12L));
        assertThat(book.claim(guest(bestEffort(2, 1)).name(), RANGE.first() + 1))
                .isFalse();
    }

    @Test
    void withoutARangeALeaseGetsFreeAddressesOfItsHostWhenItBoots() throws IOException {
        book = open(null);
        Lease lease = running(bestEffort(1, 2));
        follow(lease);
        book.found("b", Map.of(RANGE.last(), ""));
        assertThat(of(1)).isEmpty();

        assertThat(book.forBoot(guest(lease), RANGE)).isEqualTo(RANGE.last() - 1);
        assertThat(of(1)).containsExactly(11L, 10L);
    }
}
