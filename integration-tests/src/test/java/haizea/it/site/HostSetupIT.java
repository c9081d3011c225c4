package haizea.it.site;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Hosts that are not set up as the manual asks. */
class HostSetupIT {
    @RegisterExtension
    static final Site SITE = new Site();

    private static final String FILTERING = "/proc/sys/net/bridge/bridge-nf-call-iptables";

    @Test
    void theCheckFindsBadCertificatesAndAConsoleAddressThatAHostLacks() throws Exception {
        assertThat(SITE.newServer(Site.BRIDGE + "console: 0.0.0.0\n").runOnce("--check"))
                .contains("b: VMs are isolated on br0", "b: certificates for live migration")
                .endsWith("status 0");

        RunningSite server = SITE.newServer(Site.BRIDGE + "console: " + SITE.a.address);
        SITE.a.run("chown root /etc/pki/qemu/server-key.pem");
        SITE.b.run("rm /etc/pki/qemu/client-cert.pem");
        assertThat(server.runOnce("--check"))
                .contains(
                        "a: consoles listen on 192.0.2.11",
                        "b: it does not have the console address 192.0.2.11",
                        "a: live migration would fail: QEMU's user may not read /etc/pki/qemu/server-key.pem",
                        "b: live migration would fail: /etc/pki/qemu/client-cert.pem is missing")
                .endsWith("status 1");

        SITE.a.run("cd /etc/pki/qemu; chown libvirt-qemu server-key.pem; cp " + SITE.b.folder
                + "/etc/pki/qemu/server-cert.pem .");
        SITE.b.run("echo 'migrate_tls_x509_cert_dir = \"/etc/pki/none\"' >>/etc/libvirt/qemu.conf");
        assertThat(server.runOnce("--check"))
                .contains(
                        "server-cert.pem is not for the name 192.0.2.11",
                        "b: live migration would fail",
                        "client-key.pem in /etc/pki/none");
    }

    @Test
    void aHostThatCannotIsolateTakesNoLeaseUnlessIsolationIsOff() throws Exception {
        SITE.a.run("echo 0 >" + FILTERING);
        SITE.b.run("mount --bind /bin/false $(readlink -f /usr/sbin/ebtables)");
        try {
            RunningSite server = SITE.newServer(Site.BRIDGE);
            assertThat(server.runOnce("--check"))
                    .contains(
                            "a: it cannot isolate VMs: net.bridge.bridge-nf-call-iptables is 0",
                            "b: it cannot isolate VMs")
                    .endsWith("status 1");
            server.start().awaitLog("Host a takes no leases: it cannot isolate VMs");
            server.awaitLog("Host b takes no leases: it cannot isolate VMs");
            assertThat(SITE.request("-d 1h")).contains("queued");

            SITE.a.run("echo 1 >" + FILTERING);
            SITE.guest(1, 1);
            assertThat(SITE.request("-d 1h")).contains("It is expected to start at", "on host 1");
            assertThat(SITE.b.domains()).isEmpty();

            server.close();
            server.configure(SITE.configuration(Site.BRIDGE + "isolation: off\n"));
            server.start();
            assertThat(SITE.guest(2, 1).client()).isSameAs(SITE.b);
        } finally {
            SITE.b.run("umount $(readlink -f /usr/sbin/ebtables)");
        }
    }
}
