package example;

import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.slottable.Vacancy;
import java.util.Comparator;
import java.util.List;

/** Packs VMs onto the hosts with the least room, which keeps others empty. */
public final class FullestFirst implements PlacementModule {
    @Override
    public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        vacancies.sort(Comparator.comparingInt(Vacancy::vmsPerHost));
    }

    @Override
    public boolean watchesLoad() {
        return false;
    }
}
