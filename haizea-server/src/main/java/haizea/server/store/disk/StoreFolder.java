package haizea.server.store.disk;

import static java.util.Objects.requireNonNull;

import haizea.formats.io.WholeFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a store's folder. Files with other names are never touched. */
final class StoreFolder {
    static final String LOCK = "lock";
    static final String RESERVE = "reserve";

    private static final String JOURNAL = "journal-";
    private static final int DIGITS = 18;
    private static final Pattern JOURNALS = Pattern.compile(JOURNAL + "\\d{18}(\\.v2)?");
    private static final Pattern REPLACEABLE =
            Pattern.compile(JOURNALS + "|(checkpoint|history)-\\d{18}(\\.v2)?\\.mapdb|\\.manifest\\.\\w+\\.part");

    final Path path;

    StoreFolder(Path path) {
        this.path = path;
    }

    Path journal(long firstRecord) {
        return journal(Format.CURRENT, firstRecord);
    }

    Path journal(Format format, long firstRecord) {
        return path.resolve(JOURNAL + padded(firstRecord) + format.suffix);
    }

    Path table(String kind, long beforeRecord) {
        return path.resolve(kind + "-" + padded(beforeRecord) + Format.CURRENT.suffix + ".mapdb");
    }

    /** The number in the name of a journal or a table. */
    static long numberIn(String name) {
        int at = name.indexOf('-') + 1;
        return Long.parseLong(name.substring(at, at + DIGITS));
    }

    /** The first record numbers of the journals that follow the manifest's checkpoint, in order. */
    List<Long> journals(Manifest manifest) throws IOException {
        return names().stream()
                .filter(name -> isJournalOf(name, manifest))
                .map(StoreFolder::numberIn)
                .sorted()
                .toList();
    }

    /** Whether a store is yet to be made here. Throws if the place holds something else. */
    boolean isUnused() throws IOException {
        if (!Files.exists(path)) {
            return true;
        }
        if (!Files.isDirectory(path)) {
            throw new IOException("it is a file, and not one of ours");
        }
        if (Files.exists(path.resolve(Manifest.NAME))) {
            return false;
        }
        for (String name : names()) {
            boolean ours = name.equals(LOCK) || JOURNALS.matcher(name).matches();
            if (!(ours && Files.size(path.resolve(name)) == 0)
                    && !name.startsWith(".manifest.")
                    && !name.equals("lost+found")) {
                throw new IOException(
                        "it holds " + name + " but no manifest, so it is damaged or not ours. Nothing was changed");
            }
        }
        return true;
    }

    /** Held until the channel is closed or the process dies. */
    FileChannel lock() throws IOException {
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel channel = openForWriting(path.resolve(LOCK));
        if (channel.tryLock() == null) {
            channel.close();
            throw new IOException("another server is using it");
        }
        return channel;
    }

    void create() throws IOException {
        new Journal(journal(1), new Journal.End(1, 0, true)).close();
        Manifest.EMPTY.write(path);
        WholeFile.syncFolder(requireNonNull(path.toAbsolutePath().getParent()));
    }

    /** Deletes what a checkpoint or a migration replaced, and what an unfinished one left. */
    void tidy(Manifest manifest) throws IOException {
        Set<String> tables = manifest.tables().keySet();
        for (String name : names()) {
            if (REPLACEABLE.matcher(name).matches() && !tables.contains(name) && !isJournalOf(name, manifest)) {
                Files.deleteIfExists(path.resolve(name));
            }
        }
    }

    private boolean isJournalOf(String name, Manifest manifest) {
        return JOURNALS.matcher(name).matches()
                && numberIn(name) >= manifest.firstRecord()
                && path.resolve(name).equals(journal(manifest.format(), numberIn(name)));
    }

    static FileChannel openForWriting(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    static void write(FileChannel file, long position, byte[] bytes) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
            file.write(rest, position + rest.position());
        }
    }

    static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }

    private static String padded(long number) {
        return "0".repeat(DIGITS - Long.toString(number).length()) + number;
    }
}
