package haizea.server.api;

import haizea.config.options.Configuration;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.engine.Enactor;
import haizea.server.events.EventLog;
import haizea.server.service.LeaseService;
import haizea.server.service.MachineService;
import haizea.server.service.MaintenanceService;
import haizea.server.service.SubmissionService;
import haizea.server.usage.Usage;
import java.time.Clock;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the API's routes work with. {@code machines} is null if the hosts are simulated. */
public record Services(
        Configuration config,
        Clock clock,
        LeaseService leases,
        SubmissionService submissions,
        MaintenanceService maintenance,
        @Nullable MachineService machines,
        Enactor enactor,
        EventLog events,
        Usage usage) {

    public Api api() {
        Api api = new Api();
        new LeaseRoutes(this).addTo(api);
        new ListRoutes(this).addTo(api);
        new TimelineRoutes(this).addTo(api);
        new SiteRoutes(this).addTo(api);
        new MaintenanceRoutes(this).addTo(api);
        new EventRoutes(events).addTo(api);
        new MachineRoutes(machines).addTo(api);
        return api;
    }

    long now() {
        return clock.instant().getEpochSecond();
    }

    ZoneId zone() {
        return clock.getZone();
    }

    LeaseJson json() {
        return new LeaseJson(zone());
    }

    /** Such as {@code 1-4,node7}: hosts by their numbers from 1, or their names. */
    BitSet hosts(String text) {
        List<Enactor.Host> hosts = enactor.hosts();
        BitSet chosen = new BitSet();
        for (String word : text.strip().split("[\\s,]+", -1)) {
            OptionalInt named = IntStream.range(0, hosts.size())
                    .filter(host -> hosts.get(host).name().equalsIgnoreCase(word))
                    .findFirst();
            if (named.isPresent()) {
                chosen.set(named.getAsInt());
            } else if (word.matches("\\d+(-\\d+)?")) {
                String[] ends = word.split("-", -1);
                int first = (int) Values.whole(ends[0], 1, hosts.size());
                chosen.set(first - 1, (int) Values.whole(ends[ends.length - 1], first, hosts.size()));
            } else {
                throw new IllegalArgumentException("there is no host " + Words.quote(word));
            }
        }
        return chosen;
    }

    /** A page of a list. {@code next} is what to give as {@code after} for the next, or null at the end. */
    static Map<String, @Nullable Object> page(String name, List<?> items, @Nullable Number next) {
        Map<String, @Nullable Object> page = new LinkedHashMap<>();
        page.put(name, items);
        page.put("next", next);
        return page;
    }
}
