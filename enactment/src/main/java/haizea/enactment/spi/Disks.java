package haizea.enactment.spi;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The disks and images of a {@link Hypervisor} that leaves them to us. Its methods are actions in the same sense. */
public interface Disks {
    /** A base image. A private one's id names its owner. */
    record Image(String id, long megabytes, boolean isPrivate) {}

    /** How long a finished lease's disks are kept. */
    long keepSeconds();

    /** As far as is known now. It does not block. */
    boolean areShared(String host, String other);

    void fetchImage(String image, String host) throws IOException;

    /**
     * Copies a VM's disk, and any memory that it saved, to where {@code guest} is to start. If the disk is the guest's
     * own, the source is outdated afterwards. Only an outdated copy is ever overwritten.
     */
    void copy(String name, String from, Guest guest, String to) throws IOException;

    /**
     * Makes the copy that the VM runs on the current one.
     *
     * @param otherEnd of the live migration that has just succeeded or failed, if any; its copy is outdated afterwards
     */
    void confirm(String name, String host, @Nullable String otherEnd) throws IOException;

    /** Deletes the copy on a host, but only if it is outdated and {@code home} has a current one. */
    void dropOutdated(String name, String host, String home) throws IOException;

    /**
     * Gives a copy a name that no VM has, and returns that. Nothing is done if {@code home} shares it.
     */
    Optional<String> setAside(String name, String host, @Nullable String home) throws IOException;

    /** For its owner's or an admin's word, or the end of its retention, and for nothing else. */
    void delete(String name, String host) throws IOException;

    /** Drops the base images that no disk needs. Those that a host with the same storage wants stay. */
    void dropImages(String host, BiPredicate<String, String> hostWantsImage) throws IOException;

    /** A kept disk as one qcow2 file that needs no other. */
    InputStream read(String name, String host) throws IOException;

    /** Returns the new private image's id. A user's mistake is an {@link InputException}. */
    String saveImage(String name, String host, String owner, String imageName) throws IOException;

    /** Those that the user may boot. */
    List<Image> images(String user) throws IOException;

    /** The id of a user's private image; an {@link InputException} if there is none of that name. */
    String privateImage(String owner, String imageName);

    void deleteImage(String id) throws IOException;
}
