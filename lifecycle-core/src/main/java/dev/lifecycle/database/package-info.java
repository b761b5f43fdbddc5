/** The databases in which accepted work is kept. */
@NullMarked
package dev.lifecycle.database;

import org.jspecify.annotations.NullMarked;
