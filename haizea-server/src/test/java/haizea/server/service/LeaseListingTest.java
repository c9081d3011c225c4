package haizea.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.Outcome;
import haizea.formats.records.RecordChanges;
import haizea.server.store.LeaseQuery;
import haizea.server.store.MemoryStore;
import haizea.server.store.Samples;
import haizea.server.store.StoreWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseListingTest {
    private final MemoryStore store = new MemoryStore();

    @ParameterizedTest
    @CsvSource({
        "true, false, 1, 100",
        "true, true, 1, 7",
        "false, true, 1, 100",
        "true, false, 3, 50",
        "true, false, 2999, 1",
        "true, true, 2999, 10"
    })
    void thePagesHoldEachMatchOnce(boolean withFinished, boolean newest, int everyNth, int limit) throws IOException {
        Predicate<Lease> wanted = lease -> lease.id() % everyNth == 0;
        List<Lease> expected = Samples.fill(store, 9000, new Random(1)).stream()
                .filter(wanted.and(lease -> withFinished || lease.outcome() == null))
                .sorted(Comparator.comparingInt(lease -> newest ? -lease.id() : lease.id()))
                .toList();
        LeaseQuery query = LeaseQuery.ALL.newestFirst(newest).limitedTo(limit);

        LeaseListing page = LeaseListing.read(store, query, withFinished, wanted);
        List<Lease> found = new ArrayList<>(page.leases());
        while (page.next() != null) {
            page = LeaseListing.read(store, query.after(page.next()), withFinished, wanted);
            assertThat(page.leases()).hasSizeLessThanOrEqualTo(limit);
            found.addAll(page.leases());
        }

        assertThat(found).isNotEmpty().isEqualTo(expected);
    }

    @Test
    void oneUsersLeaseIsOnTheFirstPageHoweverManyCameBefore() throws IOException {
        Samples.fill(store, 9000, new Random(1));
        Lease rare = Samples.finished(Samples.queued(9001, "rare"), Outcome.DONE, 9001);
        new StoreWriter(store).append(List.of(rare), new RecordChanges(), 9001, false);

        assertThat(LeaseListing.read(store, LeaseQuery.ALL.ofUser("rare").limitedTo(100), true, lease -> true))
                .isEqualTo(new LeaseListing(List.of(rare), null));
    }
}
