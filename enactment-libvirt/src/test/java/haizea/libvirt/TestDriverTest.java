package haizea.libvirt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.formats.text.EnvironmentException;
import haizea.libvirt.connection.Names;
import haizea.libvirt.connection.NativeLibvirt;
import haizea.libvirt.domain.Seed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The adapter on libvirt's test driver, where each node file is a host of its own. */
class TestDriverTest {
    private static final String SITE = "5e1f0000";

    @TempDir
    Path folder;

    private LibvirtHypervisor hypervisor;
    private List<Hypervisor.Source> sources;

    @BeforeAll
    static void needsTheLibrary() {
        try {
            NativeLibvirt.load();
        } catch (EnvironmentException e) {
            assumeTrue(false, e.getMessage());
        }
    }

    private String node(String name, String domains) throws IOException {
        return "test://"
                + Files.writeString(folder.resolve(name + ".xml"), """
                <node>
                  <cpu><nodes>1</nodes><sockets>1</sockets><cores>4</cores><threads>1</threads>
                    <active>4</active><mhz>1000</mhz><model>i686</model></cpu>
                  <memory>8388608</memory>
                  <network><name>default</name><bridge name='virbr0'/>
                    <ip address='192.0.2.1' netmask='255.255.255.0'>
                    <dhcp><range start='192.0.2.2' end='192.0.2.99'/></dhcp></ip></network>
                  <pool type='dir'><name>haizea</name><target><path>%s</path></target></pool>
                  %s
                </node>
                """.formatted(
                                Files.createDirectories(folder.resolve("pool")), domains))
                + " name=" + name;
    }

    private void configure(String hosts, String more) throws IOException {
        Files.write(Files.createDirectories(folder.resolve("images")).resolve("base.img"), new byte[1024]);
        hypervisor = new LibvirtHypervisor(
                Configuration.of("[general]\nmode: libvirt\n[libvirt]\nhosts: " + hosts + "\nimage-dir: "
                        + folder.resolve("images") + "\nprivate-image-dir: " + folder.resolve("images/private")
                        + "\nisolation: off\nshared-image-dir: yes\nmin-free-space: 0\n"
                        + (more.isEmpty() ? "cloud-init: no" : more)));
        sources = hypervisor.open(new FakeServer(SITE).port());
    }

    @AfterEach
    void disconnect() {
        hypervisor.close();
    }

    private static LeaseRequest request(Capacity each, String user, String image, Map<String, String> extras) {
        return new LeaseRequest(
                1, Timing.bestEffort(0, 60), Nodes.of(3, each), true, user, new DiskImage(image, 0), extras);
    }

    private Guest guest(Capacity size, int number, boolean resumes) {
        LeaseRequest request = hypervisor.admit(request(size, "", "base.img", Map.of()), false);
        hypervisor.follow(Lease.submitted(request, 0));
        return new Guest(
                hypervisor.nameOf(request, number), Lease.submitted(request, 0), number, "pass<&'", resumes, resumes);
    }

    private Survey survey(Guest guest) throws IOException {
        return sources.get(0).survey(Map.of(guest.name(), guest.size()));
    }

    private List<VmObservation.Status> settled(Guest guest) throws Exception {
        for (int look = 0; ; look++) {
            List<VmObservation.Status> states =
                    survey(guest).vms().stream().map(VmObservation::status).toList();
            if (!states.contains(VmObservation.Status.BUSY) || look == 500) {
                return states;
            }
            Thread.sleep(20);
        }
    }

    @Test
    void capacityIsWhatTheReserveAndForeignDomainsLeaveAndThoseAreNeverTouched() throws IOException {
        String name = new Names(SITE).vm(request(Capacity.of(100, 64), "", "", Map.of()), 0);
        configure(
                node(
                        "a",
                        "<domain type='test'><name>" + name
                                + "</name><memory unit='MiB'>512</memory><vcpu>2</vcpu><os><type>hvm</type></os></domain>"),
                "");
        Guest guest = guest(Capacity.of(100, 64), 0, false);
        Survey survey = survey(guest);

        assertThat(survey.vms()).isEmpty();
        assertThat(survey.hosts())
                .containsExactly(new Survey.Host(
                        "a", HostCondition.Status.OPEN, Capacity.of(350, 7168), Capacity.of(200, 512), false, ""));
        assertThatThrownBy(() -> hypervisor.destroy(guest, "a")).hasMessageContaining("not ours");
        assertThat(survey(guest)).isEqualTo(survey);
    }

    @Test
    void aVmIsStartedSavedResumedAndSeenToPowerOff() throws Exception {
        configure(node("a", ""), "");
        Guest guest = guest(Capacity.of(150, 64), 0, false);
        survey(guest);

        hypervisor.start(guest, "a");
        hypervisor.start(guest, "a");
        assertThat(survey(guest).vms())
                .singleElement()
                .satisfies(vm ->
                        assertThat(vm.addresses()).singleElement().asString().startsWith("192.0.2."));
        hypervisor.save(guest, "a");
        assertThat(settled(guest)).isEmpty();
        hypervisor.start(guest(guest.size(), 0, true), "a");
        assertThat(settled(guest)).containsExactly(VmObservation.Status.RUNNING);
        hypervisor.shutDown(guest, "a");
        assertThat(settled(guest)).containsExactly(VmObservation.Status.POWERED_OFF);

        assertThatThrownBy(() -> hypervisor.start(guest(guest.size(), 0, true), "a"))
                .isInstanceOf(Hypervisor.MemoryLost.class);
        hypervisor.destroy(guest, "a");
    }

    @Test
    void eachDeviceGoesToOneVmWhichIsNeverSaved() throws Exception {
        configure(node("a", "") + " GPU=3b:00.0+3B:00.1 gpu=0000:5e:00.0", "");
        Capacity size = Capacity.of(100, 64).with("GPU", 1);
        assertThat(survey(guest(size, 0, false)).hosts().get(0).capacity().amount("GPU"))
                .isEqualTo(2);

        hypervisor.start(guest(size, 0, false), "a");
        hypervisor.start(guest(size, 1, false), "a");
        assertThatThrownBy(() -> hypervisor.start(guest(size, 2, false), "a"))
                .hasMessageContaining("too few of its GPU devices are free");
        hypervisor.destroy(guest(size, 0, false), "a");
        hypervisor.start(guest(size, 2, false), "a");

        assertThat(hypervisor.maySave(guest(size, 0, false).lease().request())).isFalse();
        assertThat(hypervisor.maySave(guest(Capacity.of(100, 64).with("Disk", 9), 0, false)
                        .lease()
                        .request()))
                .isTrue();
    }

    @Test
    void anImagesNameLeadsOnlyIntoTheFolderAndToOnesOwnImages() throws IOException {
        configure(node("a", ""), "cloud-init: yes");
        Path outside = Files.writeString(folder.resolve("secret"), "x");
        Files.createSymbolicLink(folder.resolve("images/link"), outside);
        Files.writeString(
                Files.createDirectories(folder.resolve("images/private/~ann")).resolve("mine"), "x");
        Files.write(
                folder.resolve("images/child.qcow2"),
                ByteBuffer.allocate(80)
                        .putInt(0x514649fb)
                        .putInt(3)
                        .putLong(104)
                        .array());
        Capacity size = Capacity.of(100, 64);

        for (String name : List.of(
                "../secret",
                outside.toString(),
                "link",
                "private/~ann/mine",
                "~ann/mine",
                "mine",
                "~bob/../~ann/mine",
                "a\0b")) {
            assertThatThrownBy(() -> hypervisor.admit(request(size, "bob", name, Map.of()), false))
                    .hasMessageContaining("there is no image")
                    .hasMessageEndingWith("; choose from base.img, child.qcow2");
        }
        assertThat(hypervisor
                        .admit(request(size, "ann", "mine", Map.of()), false)
                        .image())
                .isEqualTo(new DiskImage("~ann/mine", 1));
        assertThatThrownBy(() -> hypervisor.admit(request(size, "", "child.qcow2", Map.of()), false))
                .hasMessageContaining("it needs another file");
        assertThatThrownBy(() -> hypervisor.admit(
                        request(size, "", "base.img", Map.of("ssh-key-1", "ssh-rsa AAAA x\nruncmd: y")), false))
                .hasMessageContaining("not one OpenSSH public key");
    }

    @Test
    void theCheckSaysHowToMendEachProblem() throws IOException {
        configure(
                node("a", "") + " GPU=3b:00.0 test://" + folder.resolve("missing.xml") + " name=b",
                "pool: other\nnetwork: lab\ndefault-image: base");

        assertThat(hypervisor.check())
                .filteredOn(finding -> finding.level() == Finding.Level.PROBLEM)
                .extracting(Finding::mend)
                .satisfiesExactly(
                        image -> assertThat(image).contains("choose from base.img"),
                        pool -> assertThat(pool).contains("pool-define-as other dir"),
                        network -> assertThat(network).contains("net-start lab"),
                        device -> assertThat(device).contains("lspci"),
                        host -> assertThat(host).contains("start libvirtd there"));
    }

    @Test
    void aSeedHoldsTheKeysForAllAndForItsOwnVm() throws IOException {
        configure(node("a", ""), "");
        Map<String, String> keys = new TreeMap<>(
                Map.of("ssh-key-1", "k \"all\"", "ssh-key-of-vm-1", "k first", "ssh-key-of-vm-2", "k second"));
        Lease lease = Lease.submitted(request(Capacity.of(1, 1), "", "", keys), 0);

        assertThat(new String(Seed.disk(new Guest("n", lease, 1, "", false, false), OptionalLong.empty(), null), UTF_8))
                .contains("\"local-hostname\":\"lease1-2\",\"public-keys\":[\"k \\\"all\\\"\",\"k second\"]}");
    }
}
