package haizea.server.api.answers;

import haizea.enactment.disks.UnclaimedDisks;
import java.util.List;

public record UnclaimedDiskList(List<UnclaimedDisk> disks) {
    public record UnclaimedDisk(String name, String host, boolean mayBeIncomplete) {}

    public static UnclaimedDiskList of(List<UnclaimedDisks.Disk> disks) {
        return new UnclaimedDiskList(disks.stream()
                .map(disk -> new UnclaimedDisk(disk.name(), disk.host(), disk.mayBeIncomplete()))
                .toList());
    }
}
