package haizea.core.scheduling.search;

import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.Resources;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tries host after host for each VM of a small gang, within a bounded number of steps. */
final class PackingSearch {
    private static final int MOST_STEPS = 300;

    private final SlotTable table;
    private final Interval window;
    private final List<Resources> shapes = new ArrayList<>();
    private final List<Run> placed = new ArrayList<>();
    private final Function<Resources, List<Vacancy>> vacancies;
    private int steps;

    PackingSearch(SlotTable table, List<Group> groups, Interval window, Function<Resources, List<Vacancy>> vacancies) {
        this.vacancies = vacancies;
        this.table = table;
        this.window = window;
        groups.forEach(group -> shapes.addAll(Collections.nCopies(group.count(), group.each())));
    }

    @Nullable
    Placement find() {
        return placeTheRest() ? new Placement(placed) : null;
    }

    private boolean placeTheRest() {
        int vm = placed.size();
        if (vm == shapes.size()) {
            return true;
        }
        Resources shape = shapes.get(vm);
        // Like VMs are interchangeable, and so are the hosts of one vacancy, so each choice is tried once.
        int lowestHost =
                vm > 0 && shapes.get(vm - 1).equals(shape) ? placed.get(vm - 1).firstHost() : 0;
        for (Vacancy vacancy : vacancies.apply(shape)) {
            if (vacancy.firstHost() + vacancy.hosts() > lowestHost && ++steps <= MOST_STEPS) {
                Run run = new Run(Math.max(vacancy.firstHost(), lowestHost), 1, 1, shape);
                int mark = table.mark();
                table.reserve(new Placement(List.of(run)), window);
                placed.add(run);
                boolean found = placeTheRest();
                table.rollBackTo(mark);
                if (found) {
                    return true;
                }
                placed.remove(vm);
            }
        }
        return false;
    }
}
