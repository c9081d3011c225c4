package haizea.core.scheduling.search;

import haizea.core.lease.Site;
import haizea.core.placement.SiteLoad;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.images.ImageTransferPlanner;
import haizea.core.scheduling.images.TransferSchedule;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.SlotTable;

/** One site's hosts, link and load as the planners see them, with the search for slots over them. */
public record SiteModel(
        Site site,
        SchedulerSettings settings,
        SlotTable table,
        TransferSchedule transfers,
        ImageCaches caches,
        Overheads overheads,
        SiteLoad load,
        HostRanking ranking,
        Gangs gangs,
        TaskBindings tasks,
        SlotPlanner planner) {

    /** With nothing planned. */
    public static SiteModel of(Site site, SchedulerSettings settings, long now) {
        SlotTable table = new SlotTable(site.hostGroups(), now);
        Overheads overheads = new Overheads(site, settings);
        TransferSchedule transfers = new TransferSchedule();
        ImageCaches caches = new ImageCaches(settings.images());
        SiteLoad load = new SiteLoad(site, settings.placement().windowSeconds());
        HostRanking ranking = new HostRanking(settings.placement().module(), load, settings.images(), caches);
        Gangs gangs = new Gangs(site, overheads, ranking);
        TaskBindings tasks = new TaskBindings(settings.placement(), table, site, gangs, load);
        SlotSearch.Tools tools = new SlotSearch.Tools(
                table,
                settings,
                overheads,
                new HostPicker(table, ranking),
                new ImageTransferPlanner(table, settings, transfers, caches),
                new HostStates(table, site, settings));
        return new SiteModel(
                site,
                settings,
                table,
                transfers,
                caches,
                overheads,
                load,
                ranking,
                gangs,
                tasks,
                new SlotPlanner(tools, gangs, tasks));
    }

    public HostStates hosts() {
        return planner.hostStates();
    }
}
