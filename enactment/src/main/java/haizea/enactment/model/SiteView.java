package haizea.enactment.model;

import haizea.core.lease.Nodes;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import java.util.List;

/**
 * The real hosts as the scheduler is to see them. The lists are by host number.
 *
 * @param problems why a host takes no leases, or empty
 */
public record SiteView(
        Nodes hosts, List<String> names, List<HostCondition> conditions, List<String> problems, HostRules rules) {}
