package haizea.it.opennebula;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.opennebula.Cloud.State;
import haizea.it.support.RunningSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The server against a stand-in for oned, over HTTP. Each host has two cores. */
class OpenNebulaIT {
    private static final String SOON = "HAIZEA = [ start = now, duration = 1h ]\n";
    private static final String WHENEVER =
            "HAIZEA = [ START = best_effort, Duration = \"01:00:00\", preemptible = \"yes\" ]\n";

    @TempDir
    Path home;

    private StandInOned oned;
    private Cloud cloud;
    private RunningSite site;

    @BeforeEach
    void startOned() throws IOException {
        oned = new StandInOned();
        cloud = oned.cloud;
        cloud.addHost();
        cloud.addHost();
    }

    @AfterEach
    void nothingWasOverbookedOrLeaked() throws IOException {
        site.close();
        oned.close();
        assertThat(cloud.wasOverbooked()).isFalse();
        assertThat(site.log()).doesNotContain(StandInOned.SECRET, "Exception");
    }

    private RunningSite configure(String more) throws IOException {
        Files.writeString(home.resolve("one_auth"), "oneadmin:" + StandInOned.SECRET + "\r\n");
        site = new RunningSite(home, """
                [general]
                mode: opennebula
                [scheduling]
                policy-preemption: ar-preempts-be
                migration: yes-notransfer
                shutdown-time: 2
                [enactment]
                poll-interval: 1
                vacate-margin: 1
                """ + more)
                .with("ONE_XMLRPC", oned.url())
                .with("ONE_AUTH", home.resolve("one_auth").toString());
        return site;
    }

    private Cloud.Vm held(int cpu, String template) {
        return cloud.allocate(1, State.HOLD, cpu, template);
    }

    private void awaitState(int vm, State state) throws Exception {
        site.await("VM " + vm + " is " + state, () -> cloud.vm(vm).state == state);
    }

    private void awaitNote(int vm, String name, String part) throws Exception {
        site.await("VM " + vm + " is told " + part, () -> cloud.note(vm, name).contains(part));
    }

    private int leaseOf(int vm) throws Exception {
        site.await(
                "VM " + vm + " has a lease", () -> !cloud.note(vm, "LEASE_ID").isEmpty());
        return Integer.parseInt(cloud.note(vm, "LEASE_ID"));
    }

    @Test
    void eachKindOfTemplateBecomesOneLeaseOldestFirstAlsoAfterARestart() throws Exception {
        held(50, "NOTE = mine\n" + WHENEVER);
        held(50, "HAIZEA = [ start = \"+00:30:00\", duration = \"02:00:00\", preemptible = \"no\" ]");
        held(50, "HAIZEA = [ duration = 1h, start = \"2090-01-01 10:00:00Z\", deadline = \"2090-01-02 10:00:00Z\" ]");
        cloud.allocate(1, State.PENDING, 50, "");
        held(50, "");
        held(50, "HAIZEA = [ start = \"so\\\"on\", duration = 1h ]");
        held(300, SOON);
        held(50, WHENEVER).isLocked = true;
        for (int others = 0; others < 1100; others++) {
            held(50, "");
        }
        cloud.allocate(1, State.PENDING, 50, "HAIZEA = [ start = \"+1h\", duration = 1h ]");
        configure("").start();

        assertThat(List.of(leaseOf(0), leaseOf(1), leaseOf(2), leaseOf(3), leaseOf(6), leaseOf(1108)))
                .containsExactly(1, 2, 3, 4, 5, 7);
        assertThat(Stream.of(1, 2, 3, 4).map(id -> site.lease(id).get("type")))
                .containsExactly("Best-effort", "AR", "Deadline", "Immediate");
        assertThat(OffsetDateTime.parse(cloud.note(1, "START")).toEpochSecond())
                .isEqualTo(cloud.vm(1).createdAt + 1800);
        assertThat(cloud.vm(0).template).containsKeys("NOTE", "HAIZEA");
        assertThat(cloud.vm(4).template).isEmpty();
        assertThat(cloud.note(5, "REASON")).contains("start = 'so'on'");
        assertThat(cloud.note(6, "STATE") + ": " + cloud.note(6, "REASON"))
                .startsWith("Rejected: a VM needs CPU:300, and no host has more than 200");
        awaitState(0, State.RUNNING);
        awaitState(3, State.RUNNING);
        awaitState(1108, State.HOLD);

        site.kill();
        cloud.update(5, SOON, true);
        site.start();

        assertThat(leaseOf(5)).isEqualTo(8);
        awaitState(5, State.RUNNING);
        assertThat(cloud.note(5, "REASON")).isEmpty();
        assertThat(cloud.orders(0)).hasSize(1);
        assertThat(cloud.orders(6)).isEmpty();
        assertThat(site.error("show-lease", "-l", 9)).contains("there is no lease 9");
    }

    @Test
    void aGroupIsOneLeaseAcrossPollsAndNeverAcrossOwners() throws Exception {
        configure("[opennebula]\ngroup-quiet-period: 4").start();
        String counted = "HAIZEA = [ duration = 1h, group = g, group_size = 2 ]";
        held(50, counted);
        cloud.allocate(2, State.HOLD, 50, counted);
        awaitNote(0, "REASON", "its group has 1 of 2 VMs");
        held(20, counted);
        held(50, "HAIZEA = [ duration = 1h, group = quiet ]");
        awaitNote(3, "REASON", "more VMs may join");
        held(50, "HAIZEA = [ duration = 1h, group = quiet ]");

        assertThat(leaseOf(0)).isEqualTo(leaseOf(2));
        assertThat(leaseOf(3)).isEqualTo(leaseOf(4)).isNotEqualTo(leaseOf(0));
        awaitState(4, State.RUNNING);
        assertThat(cloud.note(1, "STATE")).isEqualTo("Waiting");
    }

    @Test
    void aPreemptedVmIsStoppedThoughASaveFailsAndGoesOnElsewhere() throws Exception {
        held(200, WHENEVER).savesToFail = 1;
        held(200, SOON);
        configure("[opennebula]\nat-lease-end: terminate").start();
        awaitState(0, State.RUNNING);
        int first = cloud.vm(0).host;

        held(200, "HAIZEA = [ start = \"+8s\", duration = 1h ]");
        awaitState(2, State.RUNNING);
        assertThat(cloud.vm(0).state).isEqualTo(State.STOPPED);
        cloud.act("terminate", 1);
        awaitState(0, State.RUNNING);

        assertThat(cloud.orders(0)).containsExactly("deploy " + first, "stop", "stop", "deploy " + (1 - first));
        assertThat(site.lease(2)).containsEntry("state", "Done");
        site.run("cancel-lease", "-l", 1);
        awaitState(0, State.DONE);
    }

    @Test
    void aVmIsUndeployedAtItsEndThoughOnedWasAwayAndTheServerThenStops() throws Exception {
        held(100, "HAIZEA = [ start = now, duration = 6s ]");
        held(100, "HAIZEA = [ start = \"+12s\", duration = 14s ]");
        configure("[opennebula]\nstop-when-no-more-leases: yes").start();
        awaitState(0, State.RUNNING);
        oned.isDown = true;
        site.awaitLog("is unreachable");
        site.awaitState(2, "Active");
        oned.isDown = false;

        awaitState(1, State.RUNNING);

        assertThat(site.awaitExit()).isZero();
        assertThat(cloud.orders(0)).containsExactly("deploy 0", "undeploy");
        assertThat(cloud.vm(1).state).isEqualTo(State.UNDEPLOYED);
        assertThat(cloud.note(1, "STATE")).isEqualTo("Done");
    }

    @Test
    void placementKeepsToRequirementsForeignVmsAndTheHostsThatThereAre() throws Exception {
        cloud.deploy(held(150, "").id, 0, true);
        cloud.hosts.get(1).state = 4;
        configure("").start();
        held(100, WHENEVER);
        cloud.atOnce(() -> held(50, WHENEVER).automatic = "(CLUSTER_ID = 100) & !(PIN_POLICY = PINNED)");
        held(50, WHENEVER + "SCHED_REQUIREMENTS = \"NAME = \\\"node[1-9]\\\" & HYPERVISOR = kvm\"");
        held(50, WHENEVER + "SCHED_REQUIREMENTS = \"NAME ==\"");
        awaitNote(1, "STATE", "Queued");
        awaitNote(2, "REASON", "no host meets its requirements");
        awaitNote(4, "REASON", "the requirement 'NAME ==' cannot be read");

        cloud.atOnce(() -> cloud.addHost().cluster = 100);
        for (int vm = 1; vm <= 3; vm++) {
            awaitState(vm, State.RUNNING);
            assertThat(cloud.orders(vm)).containsExactly("deploy 2");
        }
        cloud.atOnce(() -> cloud.hosts.remove(1));
        site.await("the host has gone", () -> site.run("list-hosts").matches("(?s).*node1 +0 +0.*"));

        assertThat(cloud.orders(0)).containsExactly("deploy 0");
        assertThat(site.lease(1)).containsEntry("state", "Active");
    }

    @Test
    void aVmThatOthersTakeIsLetGoAndOneThatFailsToBootIsTriedElsewhere() throws Exception {
        cloud.hosts.get(0).failsBoots = true;
        held(100, "HAIZEA = [ start = \"+1h\", duration = 1h ]");
        held(100, SOON);
        configure("[opennebula]\nat-lease-end: terminate").start();
        leaseOf(0);

        cloud.deploy(0, 1, true);
        awaitNote(0, "STATE", "Cancelled");
        awaitState(1, State.RUNNING);

        assertThat(cloud.orders(0)).containsExactly("deploy 1");
        assertThat(cloud.orders(1)).containsExactly("deploy 0", "recover 4", "deploy 1");
        assertThat(site.run("show-lease", "-l", 2)).contains("no such bridge");
    }

    @Test
    void aPlainVmThatItsOwnerResumesRunsAgainAndIsNeverMadeAnew() throws Exception {
        cloud.allocate(1, State.PENDING, 100, "");
        configure("").start();
        site.await("it has a lease", () -> site.log().contains("VM 1 runs on"));
        cloud.act("undeploy", 0);
        awaitNote(0, "STATE", "Done");

        cloud.atOnce(() -> {
            cloud.hosts.values().forEach(host -> host.failsBoots = true);
            cloud.vm(0).state = State.PENDING;
        });
        site.await("it is recovered", () -> cloud.orders(0).stream().anyMatch(order -> order.startsWith("recover")));

        assertThat(cloud.orders(0)).contains("recover 2").doesNotContain("recover 4");
    }

    @Test
    void monitoredLoadLeadsToALiveMigration() throws Exception {
        held(100, SOON + "SCHED_REQUIREMENTS = \"ID = 0\"").load = 100;
        cloud.hosts.get(1).state = 4;
        held(100, SOON).load = 100;
        configure("[scheduling]\npolicy-host-selection: reactive\n[placement]\nbalance-interval: 2\nload-window: 1")
                .start();
        awaitState(1, State.RUNNING);

        cloud.atOnce(() -> cloud.hosts.get(1).state = 2);
        site.awaitLog("has moved live to node1");

        assertThat(cloud.orders(0)).containsExactly("deploy 0");
        assertThat(cloud.orders(1)).containsExactly("deploy 0", "migrate 1");
    }

    @Test
    void theCheckAndADryRunChangeNothingAndKeepTheSecret() throws Exception {
        held(100, "HAIZEA = [ start = \"+1h\", duration = 1h ]");
        assertThat(configure("[opennebula]\ndry-run: yes").runOnce())
                .contains("Started VMs for lease 1", "nothing was changed")
                .endsWith("status 0");
        assertThat(site.runOnce("--check"))
                .contains("OpenNebula 7.4.0", "host node1: CPU:200 Memory:4096", "SCHED_MAD")
                .endsWith("status 0");
        Files.writeString(home.resolve("one_auth"), "ann:" + StandInOned.SECRET);
        assertThat(site.runOnce("--check"))
                .contains("oneuser addgroup ann oneadmin")
                .endsWith("status 1");
        assertThat(site.with("ONE_AUTH", "oneadmin:not-the-word").runOnce("--check"))
                .contains("couldn't be authenticated")
                .doesNotContain("not-the-word");

        assertThat(cloud.vm(0).template).containsOnlyKeys("HAIZEA");
        assertThat(cloud.orders(0)).isEmpty();
    }

    @Test
    void aRequestToTheServerHoldsRoomAndCannotNameAVm() throws Exception {
        configure("").start();
        Path file = Files.writeString(
                home.resolve("vm.one"),
                "CPU = 2\nMEMORY = 64\nHAIZEA = [ start = now, duration = 1h, group_size = 2 ]");
        assertThat(site.run("request-lease", "-f", file)).contains("Lease ID: 1");
        held(50, WHENEVER);
        awaitNote(0, "STATE", "Ready");

        Files.writeString(
                file,
                "<lease><nodes><node-set numnodes='1'><res type='CPU' amount='1'/></node-set></nodes><duration time='01:00:00'/>"
                        + "<extra><attr name='opennebula-vms' value='0'/></extra></lease>");
        assertThat(site.error("request-lease", "-f", file)).contains("cannot have 'opennebula-vms'");
    }

    /** Prints how long polls of a large pool take, and how fast the server decides meanwhile. */
    @Test
    @EnabledIfSystemProperty(named = "measure", matches = ".*")
    void measure() throws Exception {
        String padding = IntStream.range(0, 100)
                .mapToObj(n -> "<KEY_" + n + "><![CDATA[a value of some length]]></KEY_" + n + ">")
                .collect(Collectors.joining("", "<DISK>", "</DISK>"));
        IntStream.range(0, 10_000)
                .forEach(vm -> held(1, vm % 10 == 0 ? "HAIZEA = [ start = \"+" + (vm + 1) + "h\", duration = 1h ]" : "")
                        .padding = padding);
        configure("[general]\nloglevel: vdebug").start();
        leaseOf(9990);
        long[] micros = new long[300];
        for (int i = 0; i < micros.length; i++) {
            long began = System.nanoTime();
            site.run("request-lease", "-t", "+1h", "-d", "1s", "-c", "0.01", "-m", "1");
            micros[i] = (System.nanoTime() - began) / 1000;
            Thread.sleep(50);
        }
        Arrays.sort(micros);
        System.out.println("requests: median " + micros[150] + " us, p99 " + micros[297] + " us; polls in ms: "
                + Pattern.compile("took (\\d+) ms")
                        .matcher(site.log())
                        .results()
                        .map(poll -> poll.group(1))
                        .toList());
    }
}
