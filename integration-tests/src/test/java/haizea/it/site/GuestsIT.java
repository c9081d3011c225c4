package haizea.it.site;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a real guest is given: its name, its keys and the time. */
class GuestsIT {
    @RegisterExtension
    static final Site SITE = new Site();

    @Test
    void aGuestTakesItsNameAndKeyAndPowersOffAtItsButton() throws Exception {
        SITE.newServer(Site.BRIDGE).start();
        SITE.request("-t now -d 1h");
        Guest guest = SITE.guest(1, 1);
        assertThat(guest.from(SITE.router).run("hostname")).isEqualTo("lease1-1");
        Host host = SITE.hostOf(1, 1);
        host.restartDaemon();
        host.stopGuests();
        assertThat(host.domains()).isEmpty();
        host.powerOff();
        host.powerOn();
        assertThat(host.virsh("pool-list --name")).isEqualTo("haizea");
    }
}
