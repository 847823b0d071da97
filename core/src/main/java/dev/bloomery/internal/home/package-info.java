/** Where filters are stored, and the rules that every program applies before it stores one. */
package dev.bloomery.internal.home;
