package haizea.config.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.Scheduler;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitOptionsTest {
    private static final String SITE = """
            [limits]
            max-vms: 16
            max-resources: CPU:1600, memory : 65536 GPU:2
            max-resource-hours: GPU:100

            [limits group Teachers]
            members: Ann, bob
            max-vms: 60
            max-resources: gpu:8 Disk:500
            fair-share-weight: 3

            [limits group class]
            members: cy
            max-vms: 200
            raise-member-limits: no

            [limits user ANN]
            max-vms: 40
            max-resources: Memory:Unlimited
            max-resource-hours: unlimited
            """;

    private final Limits limits = LimitOptions.limits(Configuration.of(SITE));

    private Limits.Account own(String user) {
        return limits.of(user).accounts().get(0);
    }

    @Test
    void aGroupRaisesItsMembersOwnLimitsAndBoundsThemTogether() {
        assertThat(Stream.of("ann", "bob", "cy", "dee")
                        .map(user -> own(user).atOnce().vms()))
                .containsExactly(40L, 60L, 16L, 16L);
        assertThat(limits.of("bob").accounts().get(1))
                .isEqualTo(new Limits.Account(
                        "group teachers",
                        new Limits.Bounds(60, Map.of("gpu", 8L, "Disk", 500L)),
                        1,
                        Limits.Bounds.NONE));
        assertThat(Stream.of("bob", "cy").map(user -> limits.of(user).weight())).containsExactly(3.0, 1.0);
    }

    @Test
    void aSectionChangesOnlyTheResourcesThatItNames() {
        assertThat(own("bob").atOnce().resources()).isEqualTo(Map.of("CPU", 1600L, "memory", 65_536L, "GPU", 8L));
        assertThat(own("ann").atOnce().resources()).isEqualTo(Map.of("CPU", 1600L, "GPU", 8L));
        assertThat(own("bob").hours().resources()).isEqualTo(Map.of("GPU", 100L));
        assertThat(own("ann").hours()).isEqualTo(Limits.Bounds.NONE);
    }

    @Test
    void namesThatDifferOnlyInCaseShareAnAccount() {
        assertThat(own("Dee").name()).isEqualTo(own("dEE").name()).isEqualTo("user dee");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max-resources: 1600      | expected NAME:AMOUNT
            max-resources: CPU:-1    | expected a whole number
            max-resources: CPU:1 cpu:2 | cpu is given twice
            max-site-share: 50       | expected a share such as 50%
            fair-share-weight: 0     | expected a number from 0.001
            raise-member-limits: no  | belongs in a section such as [limits group lab]
            """)
    void aMistakeIsNamedWithItsLine(String line, String message) {
        assertThatThrownBy(() -> LimitOptions.limits(Configuration.of("[limits]\n" + line)))
                .hasMessageContainingAll(":2: ", message);
    }

    @ParameterizedTest
    @CsvSource({
        "libvirt.conf, 200",
        "libvirt.conf, 800",
        "libvirt.conf, 6400",
        "opennebula.conf, 800",
        "opennebula.conf, 6400"
    })
    void underASampleNoUserTakesTheWholeSite(String sample, long cpuOfAHost) {
        Capacity host = Capacity.of(cpuOfAHost, 8192);
        Site site = new Site(Nodes.of(2, host));
        Scheduler scheduler = new Scheduler(
                site,
                SchedulingOptions.settings(Configuration.read(Path.of("samples", sample), warning -> {}), site),
                0,
                (before, after, now) -> {});

        Lease lease = scheduler.submit(LeaseRequest.of(1, Timing.immediate(0, 60), Nodes.of(2, host), false));

        assertThat(lease.outcome().code()).isEqualTo(ReasonCode.LIMIT_RESOURCES);
    }
}
