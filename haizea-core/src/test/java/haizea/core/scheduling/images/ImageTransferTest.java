package haizea.core.scheduling.images;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.testing.Lab;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** An image of 1250 MB takes 100 s. */
class ImageTransferTest {
    private final Lab lab = new Lab();

    private void use(boolean multicast, long cacheMegabytes) {
        lab.images = new ImageSettings(true, multicast, true, OptionalLong.empty(), cacheMegabytes);
    }

    private Lease submit(Timing timing, int vms, String image) {
        return lab.submit(
                new LeaseRequest(0, timing, Nodes.of(vms, Lab.VM), true, "", new DiskImage(image, 1250), Map.of()));
    }

    @Test
    void aReservationsTransferIsLateAndAnyOtherEarly() {
        use(true, 0);

        assertThat(submit(Timing.reservation(0, 1000, 50), 1, "a").state()).isEqualTo(LeaseState.SCHEDULED);
        assertThat(submit(Timing.immediate(0, 50), 1, "b").state()).isEqualTo(LeaseState.PREPARING);
        submit(Timing.bestEffort(0, 50), 1, "c");
        submit(Timing.byDeadline(0, 500, 50, 550), 1, "d");

        assertThat(lab.at(400).state(4)).isEqualTo(LeaseState.READY);
        assertThat(lab.story(1)).containsExactly("transfer 900-1000", "run 1000-1050");
        assertThat(lab.story(2)).containsExactly("transfer 0-100", "run 100-150");
        assertThat(lab.story(3)).containsExactly("transfer 100-200", "run 200-250");
        assertThat(lab.story(4)).containsExactly("transfer 200-300", "run 500-550");
    }

    @Test
    void maintenanceThatWouldMakeAReservationLateIsHarmful() {
        use(true, 0);
        submit(Timing.reservation(0, 1000, 500), 1, "a");
        BitSet hosts = new BitSet();
        hosts.set(0);

        MaintenancePlanner.Result result = lab.at(950)
                .scheduler()
                .maintain()
                .close(new Maintenance(1, hosts, 960, 2000, ""), MaintenancePlanner.Mode.UNLESS_HARMFUL);

        assertThat(result.isMade()).isFalse();
        assertThat(result.effects())
                .extracting(MaintenancePlanner.Effect::text)
                .singleElement()
                .asString()
                .matches("starts \\d+ s late.*");
    }

    @Test
    void unicastTakesATurnForEachVmAndMayComeTooLate() {
        use(false, 0);

        assertThat(submit(Timing.reservation(0, 250, 50), 3, "a").explanation(String::valueOf))
                .isEqualTo("its image cannot arrive in time; it would fit from 300");
        assertThat(lab.story(submit(Timing.reservation(0, 250, 50), 2, "a").id()))
                .containsExactly("transfer 50-150", "transfer 150-250", "run 250-300");
    }

    @Test
    void aLeaseJoinsAMulticastThatHasNotBegunAndOutlivesItsOwner() {
        use(true, 0);
        submit(Timing.reservation(0, 150, 50), 1, "a");
        submit(Timing.reservation(0, 150, 50), 1, "a");
        lab.at(60).cancel(1);
        submit(Timing.bestEffort(60, 50), 1, "a");

        assertThat(lab.story(2)).containsExactly("transfer 50-150", "run 150-200");
        assertThat(lab.story(3)).containsExactly("transfer 150-250", "run 250-300");
    }

    @Test
    void otherTransfersMoveToMakeRoomForAReservations() {
        use(true, 0);
        submit(Timing.reservation(0, 150, 50), 1, "a");
        submit(Timing.reservation(0, 200, 50), 1, "b");

        assertThat(lab.story(1)).containsExactly("transfer 0-100", "run 150-200");
        assertThat(lab.story(2)).containsExactly("transfer 100-200", "run 200-250");
    }

    @Test
    void aHostThatHasTheImageIsPreferred() {
        use(true, 2500);
        submit(Timing.bestEffort(0, 500), 2, "a");
        submit(Timing.bestEffort(0, 500), 2, "b");
        lab.at(1000);

        Lease lease = submit(Timing.immediate(1000, 50), 2, "b");

        assertThat(lease.slot().placement().hostOfEachVm()).containsExactly(2, 3);
        assertThat(lab.story(3)).containsExactly("run 1000-1050");
    }

    @Test
    void aFullCacheDropsTheLeastRecentlyUsedImageThatNobodyNeeds() {
        lab.hosts = Nodes.of(1, Lab.VM);
        use(true, 2500);
        List<Boolean> sent = new ArrayList<>();
        for (String image : "a b a c a b need-a c b a".split(" ")) {
            long now = lab.at(lab.scheduler().now() + 1000).scheduler().now();
            Lease lease = submit(
                    image.startsWith("need") ? Timing.reservation(now, 99_000, 10) : Timing.immediate(now, 10),
                    1,
                    image.replace("need-", ""));
            sent.add(!lease.delivery().sentVms().isEmpty());
        }

        assertThat(sent).containsExactly(true, true, false, true, false, true, false, true, true, false);
    }

    @Test
    void aMigrationCarriesTheDiskImageToo() {
        use(true, 0);
        lab.reserve(3, 0, 1000);
        submit(Timing.bestEffort(0, 2000), 1, "a");
        lab.reserve(1, 500, 5000);

        assertThat(lab.story(2)).contains("migrate 818-1000");
    }

    @Test
    void withoutBackfillingTheNextImageTravelsWhileTheHostsAreBusy() {
        use(true, 0);
        lab.reservations = 0;
        lab.bestEffort(4, 1000);
        submit(Timing.bestEffort(0, 50), 1, "a");

        assertThat(lab.story(2)).containsExactly("transfer 0-100", "run 1000-1050");
    }
}
