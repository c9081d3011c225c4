package haizea.server.simulation.fakes;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;

/**
 * A folder that forgets, at a loss of power, whatever was not synced: any sector of a file, and any change of a name,
 * each by itself. It can fill up, fail a call, or end the process at one. The bytes are in real files, since MapDB
 * opens its own by name. Each also has a link in a second folder, which keeps it while its name may come back.
 */
public final class FakeDisk {
    private static final int SECTOR = 512;

    /** The process has died in this call, so no handler may act on it. */
    public static final class Death extends Error {
        private static final long serialVersionUID = 1;
    }

    /** An error that was brought about on purpose. */
    public static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    static final class Inode {
        private final Path link;
        private long length;
        private long syncedLength;

        /** What was synced, once some of that has been written over or cut off. */
        private byte[] synced;

        Inode(Path link) {
            this.link = link;
        }
    }

    /** A file gets a name, in place of any that it had; or with null, loses it. */
    private record Renaming(String to, Inode file) {
        void applyTo(Map<String, Inode> names) {
            names.values().remove(file);
            if (to != null) {
                names.put(to, file);
            }
        }
    }

    /** Bytes that can still be written. */
    public long room = Long.MAX_VALUE / 2;

    /** Each counts down with the calls that change something, and strikes at 0. */
    public int callsUntilDeath = -1;

    public int callsUntilFailure = -1;
    public boolean ignoresSync;
    private boolean isDead;

    private final Path folder;
    private final Path inodes;
    private final Random random;
    private final Map<String, Inode> names = new TreeMap<>();
    private final Map<String, Inode> syncedNames = new TreeMap<>();
    private final List<Renaming> renamings = new ArrayList<>();
    private final List<Closeable> open = new ArrayList<>();
    private int created;

    public FakeDisk(Path scratch, Random random) throws IOException {
        this.random = random;
        folder = Files.createDirectory(scratch.resolve("store"));
        inodes = Files.createDirectory(scratch.resolve("inodes"));
    }

    public Path folder() {
        return new FakeFileSystem(this).wrap(folder);
    }

    /** The process is gone, and its files are closed. What it wrote is still in the cache. */
    public void release() throws IOException {
        IOUtils.close(open.toArray(Closeable[]::new));
        open.clear();
        isDead = false;
        callsUntilDeath = -1;
    }

    /** Empties the folder for good, and lets the work fill it again while no fault strikes. */
    public void replaceContents(IORunnable work) throws IOException {
        long roomLeft = room;
        int untilDeath = callsUntilDeath;
        int untilFailure = callsUntilFailure;
        room = Long.MAX_VALUE / 2;
        callsUntilDeath = -1;
        callsUntilFailure = -1;
        adoptTables();
        for (String name : List.copyOf(names.keySet())) {
            delete(folder.resolve(name));
        }
        work.run();
        sync(null);
        room = roomLeft;
        callsUntilDeath = untilDeath;
        callsUntilFailure = untilFailure;
    }

    public void losePower() throws IOException {
        adoptTables();
        for (String name : names.keySet()) {
            Files.delete(folder.resolve(name));
        }
        renamings.stream().filter(any -> random.nextBoolean()).forEach(kept -> kept.applyTo(syncedNames));
        renamings.clear();
        names.clear();
        names.putAll(syncedNames);
        for (Inode file : names.values().stream()
                .sorted(Comparator.comparing(any -> any.link))
                .toList()) {
            tear(file);
        }
        for (Map.Entry<String, Inode> name : names.entrySet()) {
            Files.createLink(folder.resolve(name.getKey()), name.getValue().link);
        }
    }

    private void tear(Inode file) throws IOException {
        if (file.synced == null && file.length == file.syncedLength) {
            return;
        }
        byte[] latest = Files.readAllBytes(file.link);
        byte[] old = file.synced != null ? file.synced : Arrays.copyOf(latest, (int) file.syncedLength);
        int between = Math.min(old.length, latest.length) + random.nextInt(1 + Math.abs(old.length - latest.length));
        byte[] left = Arrays.copyOf(old, new int[] {old.length, latest.length, between}[random.nextInt(3)]);
        int end = Math.min(left.length, latest.length);
        for (int at = 0; at < end; at += SECTOR) {
            if (random.nextInt(3) > 0) {
                System.arraycopy(latest, at, left, at, Math.min(SECTOR, end - at));
            }
        }
        Files.write(file.link, left);
        file.length = left.length;
        file.syncedLength = left.length;
        file.synced = null;
    }

    private void call() throws Failure {
        isDead |= callsUntilDeath-- == 0;
        if (isDead) {
            throw new Death();
        }
        if (callsUntilFailure-- == 0) {
            throw new Failure("Input/output error");
        }
    }

    FileChannel open(Path file, Set<? extends OpenOption> options) throws IOException {
        if (options.contains(StandardOpenOption.WRITE)) {
            call();
        }
        FileChannel real = FileChannel.open(file, options);
        open.add(real);
        boolean isFolder = !folder.equals(file.getParent());
        boolean isNew = !isFolder && !names.containsKey(name(file));
        Inode inode = isFolder ? null : isNew ? adopt(file) : names.get(name(file));
        if (isNew && room < 0) {
            // MapDB has written more than there was room for.
            truncate(inode, real, Math.max(0, inode.length + room));
            throw new Failure("No space left on device");
        }
        return new FakeChannel(this, inode, real);
    }

    private Inode adopt(Path file) throws IOException {
        Inode inode = new Inode(Files.createLink(inodes.resolve(Integer.toString(created++)), file));
        inode.length = Files.size(file);
        room -= inode.length;
        rename(new Renaming(name(file), inode));
        return inode;
    }

    private void adoptTables() throws IOException {
        for (String name : new TreeSet<>(List.of(folder.toFile().list()))) {
            if (!names.containsKey(name)) {
                adopt(folder.resolve(name));
            }
        }
    }

    /** A write that runs out of room is cut short, and the next one fails. */
    int write(Inode file, FileChannel real, ByteBuffer bytes, long position) throws IOException {
        call();
        int count = (int) Math.min(bytes.remaining(), file.length - position + Math.max(0, room));
        if (count == 0) {
            throw new Failure("No space left on device");
        }
        keepWhatWasSynced(file, position);
        int written = real.write(bytes.slice(bytes.position(), count), position);
        bytes.position(bytes.position() + written);
        resize(file, Math.max(file.length, position + written));
        return written;
    }

    void truncate(Inode file, FileChannel real, long length) throws IOException {
        call();
        keepWhatWasSynced(file, length);
        real.truncate(length);
        resize(file, Math.min(file.length, length));
    }

    private void resize(Inode file, long length) {
        room += file.length - length;
        file.length = length;
    }

    private static void keepWhatWasSynced(Inode file, long changedFrom) throws IOException {
        if (file.synced == null && changedFrom < file.syncedLength) {
            file.synced = Arrays.copyOf(Files.readAllBytes(file.link), (int) file.syncedLength);
        }
    }

    /** The folder, if the file is null. */
    void sync(Inode file) throws IOException {
        call();
        if (file == null) {
            adoptTables();
            renamings.forEach(renaming -> renaming.applyTo(syncedNames));
            renamings.clear();
        } else if (!ignoresSync) {
            file.synced = null;
            file.syncedLength = file.length;
        }
    }

    void move(Path from, Path to) throws IOException {
        call();
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        rename(new Renaming(name(to), names.get(name(from))));
    }

    void delete(Path file) throws IOException {
        call();
        Inode inode = names.containsKey(name(file)) ? names.get(name(file)) : adopt(file);
        Files.delete(file);
        room += inode.length;
        rename(new Renaming(null, inode));
    }

    private void rename(Renaming renaming) {
        renaming.applyTo(names);
        renamings.add(renaming);
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }
}
