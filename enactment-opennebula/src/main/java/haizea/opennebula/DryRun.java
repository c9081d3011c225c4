package haizea.opennebula;

import static haizea.slottable.Interval.NEVER;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.core.accounting.Observers;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.formats.log.LeaseLog;
import haizea.formats.log.Log;
import haizea.formats.log.LogLevel;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.WallClockTimes;
import java.io.IOException;
import java.time.Clock;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** {@code dry-run}: plans the VMs that wait now on a fast clock, and logs what would happen. It only reads. */
public final class DryRun {
    private DryRun() {}

    public static void play(Configuration config, Map<String, String> environment, Clock clock, Console console) {
        Pools pools = new Pools(new Oned(config, environment));
        try {
            List<OneHost> hosts = List.copyOf(pools.hosts(true).values());
            if (hosts.isEmpty()) {
                throw new EnvironmentException("OpenNebula has no hosts");
            }
            Log log = new Log(
                    console.err(), config.get(Options.LOGLEVEL), time -> WallClockTimes.local(time, clock.getZone()));
            play(
                    config,
                    hosts,
                    pools.vms().values().stream().filter(Applicants::applies).toList(),
                    clock,
                    log);
            log.flush();
            console.out().println("This was a dry run, so nothing was changed.");
        } catch (IOException e) {
            throw new EnvironmentException(ExplainedException.describe(e));
        }
    }

    private static void play(Configuration config, List<OneHost> hosts, List<OneVm> vms, Clock clock, Log log) {
        long now = clock.instant().getEpochSecond();
        Site site = PlacementOptions.site(
                config,
                new Site(new Nodes(hosts.stream()
                        .map(host -> new NodeSet(1, host.capacity()))
                        .toList())));
        Scheduler scheduler = new Scheduler(
                site, SchedulingOptions.settings(config, site), now, new Observers(List.of(new LeaseLog(log))));
        Map<String, BitSet> allowed = new HashMap<>();
        scheduler.setHostRules(new HostRules() {
            @Override
            public BitSet hostsFor(Lease lease) {
                return allowed.computeIfAbsent(Application.requirementsOf(lease.request()), text -> {
                    BitSet set = new BitSet();
                    IntStream.range(0, hosts.size())
                            .filter(host ->
                                    Requirement.parse(text).test(hosts.get(host).facts()))
                            .forEach(set::set);
                    return set;
                });
            }
        });
        scheduler.reportHosts(hosts.stream()
                .map(host -> host.report(Map.of()))
                .map(host -> new HostCondition(host.status(), host.foreign(), 0, 0))
                .toList());
        Applicants applicants = new Applicants(config, clock.getZone());
        // The second look finds every group quiet.
        applicants.sort(vms, hosts, OneVm::createdAt, 0);
        Applicants.Sorted sorted = applicants.sort(vms, hosts, OneVm::createdAt, Long.MAX_VALUE);
        new TreeMap<>(sorted.obstacles())
                .forEach((vm, obstacle) -> log.write(
                        LogLevel.STATUS,
                        now,
                        "ENACT",
                        "OpenNebula's VM " + vm + " has no lease: " + obstacle.reason()));
        int id = 0;
        for (Application application : sorted.complete()) {
            LeaseRequest request = application.request(now).withId(++id);
            log.write(
                    LogLevel.STATUS,
                    now,
                    "ENACT",
                    "Lease #" + id + " is for OpenNebula's VMs " + Application.vmsOf(request));
            scheduler.submit(request);
            scheduler.settle();
        }
        while (scheduler.nextEvent() != NEVER) {
            scheduler.advanceTo(scheduler.nextEvent());
            scheduler.settle();
        }
    }
}
