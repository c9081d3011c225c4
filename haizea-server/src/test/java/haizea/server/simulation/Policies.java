package haizea.server.simulation;

import haizea.config.options.Configuration;
import java.util.Random;

/** Draws a configuration from every policy that the server has. */
final class Policies {
    private Policies() {}

    static Configuration draw(Random random, boolean hasRealHosts) {
        StringBuilder text = new StringBuilder();
        for (String line : CHOICES.lines().toList()) {
            String[] parts = line.split(": ");
            String[] values = parts[parts.length - 1].split(" +");
            text.append(parts.length == 1 ? line : parts[0] + ": " + values[random.nextInt(values.length)])
                    .append('\n');
        }
        return Configuration.of(text + "[general]\nmode: " + (hasRealHosts ? "libvirt" : "simulated"));
    }

    /** A value that is there more than once is drawn more often. */
    private static final String CHOICES = """
        [general]
        lease-preparation: unmanaged unmanaged imagetransfer
        [scheduling]
        mapper: greedy greedy greedy greedy batch-genetic min-min max-min
        policy-admission: accept-all accept-all accept-all accept-all lab.Flaky lab.Flaky no-ARs
        policy-preemption: no-preemption ar-preempts-everything ar-preempts-be deadline lab.Flaky
        policy-host-selection: greedy greedy no-policy genetic threshold hill-climbing \
            least-loaded round-robin random shortest-queue reactive lab.Flaky lab.Flaky
        policy-pricing: free constant random maximum adaptive lab.Flaky
        backfilling: off aggressive intermediate conservative
        backfilling-reservations: 2 3
        queue-order: fcfs fair-share responsive lab.Flaky
        trial-run: 15
        least-run: 5
        deadline-planning: simple swap backfill backfill
        suspension: none serial-only all all
        suspend-rate: 64 256
        resume-rate: 64 256
        suspendresume-exclusion: local global
        migration: no yes yes-notransfer
        shutdown-time: 0 3 5
        enactment-overhead: 0 0 1
        [placement]
        balance-interval: 20
        migration-cooldown: 20
        load-window: 30
        genetic-population: 6
        genetic-generations: 4
        [simulation]
        imagetransfer-bandwidth: 400 2000
        failure-seed: 1 2 3 4 5 6 7 8 9
        repair-time: 20 60
        [deploy-imagetransfer]
        transfer-mechanism: unicast multicast
        diskimage-reuse: none image-caches
        diskimage-cache-size: 200 1000
        [pricing]
        rate: 1
        min-rate: 1
        max-rate: 2
        [enactment]
        vacate-margin: 2 10
        vacate-grace: 10 30
        action-timeout: 20
        transfer-timeout: 40
        poll-interval: 5
        [limits user ann]
        max-vms: unlimited 3
        may-preempt: yes no
        max-resources: unlimited unlimited CPU:300
        fair-share-weight: 1 4
        [limits user cy]
        max-site-share: unlimited unlimited 50%
        max-resource-hours: unlimited unlimited CPU:15
        [limits group lab]
        members: ann,bob
        max-vms: unlimited unlimited 5
        max-resources: unlimited unlimited Memory:1024
        max-vm-hours: unlimited 1
        max-duration: unlimited 70
        max-advance: unlimited unlimited 1d 40
        """;
}
