package haizea.slottable;

import java.util.List;

/** A number of like things: the hosts of one size, or the VMs of one shape. */
public record Group(int count, Resources each) {
    public static Resources total(List<Group> groups) {
        Resources total = Resources.none(groups.get(0).each.kinds());
        for (Group group : groups) {
            total = total.plus(group.each, group.count);
        }
        return total;
    }
}
