package dev.lifecycle.bot.adapter;

/** A command as a menu shows it. The name has no prefix. */
public record MenuEntry(String command, String description) {}
