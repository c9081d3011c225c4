package haizea.formats.log;

/** Each level includes those before it. */
public enum LogLevel {
    STATUS,
    INFO,
    DEBUG,
    VDEBUG
}
