package haizea.libvirt.host;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.enactment.spi.VmObservation;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Telling a guest's own power-off from one that its host asked for. */
class ShutdownsTest {
    private long seconds;
    private final Shutdowns shutdowns = new Shutdowns(() -> TimeUnit.SECONDS.toNanos(seconds));

    private VmObservation.Status powerOff(String domain) {
        shutdowns.heard(domain, "SHUTDOWN", "{\"guest\":true,\"reason\":\"guest-shutdown\"}");
        shutdowns.heard(domain, "SHUTDOWN", "{\"guest\":false,\"reason\":\"host-signal\"}");
        shutdowns.poweredOff(domain);
        return shutdowns.statusOf(domain);
    }

    @Test
    void aPressOfThePowerButtonIsTheHostsUnlessWeHaveJustAskedForIt() {
        assertThat(powerOff("alone")).isEqualTo(VmObservation.Status.POWERED_OFF);
        shutdowns.expectPowerButton("ours");
        shutdowns.heard("ours", "POWERDOWN", "");
        assertThat(powerOff("ours")).isEqualTo(VmObservation.Status.POWERED_OFF);
        assertThat(shutdowns.isHostGoingDown()).isFalse();
        shutdowns.heard("other", "POWERDOWN", "");
        seconds += 100;
        assertThat(powerOff("other")).isEqualTo(VmObservation.Status.HALTED);
        assertThat(shutdowns.isHostGoingDown()).isTrue();
        seconds += 21;
        assertThat(shutdowns.isHostGoingDown()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGuestWithAnAgentIsInDoubtUntilItsHostAnswersOrGoesDown(boolean hostReboots) {
        shutdowns.heard("vm", "VSERPORT_CHANGE", "{\"open\":true,\"id\":\"channel0\"}");
        powerOff("vm");
        assertThat(shutdowns.isInDoubt("vm")).isTrue();
        seconds += 3600;
        if (hostReboots) {
            shutdowns.reconnected();
        }
        shutdowns.settle("vm", false);
        assertThat(shutdowns.statusOf("vm"))
                .isEqualTo(hostReboots ? VmObservation.Status.HALTED : VmObservation.Status.POWERED_OFF);
    }
}
