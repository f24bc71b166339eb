"""Writes a stand-in's library as the tables of zotero.sqlite that Sidecite reads."""

import sqlite3

from tests.support.zotero import USER

TABLES = """
    CREATE TABLE libraries (libraryID INTEGER PRIMARY KEY, type);
    CREATE TABLE groups (groupID INTEGER PRIMARY KEY, libraryID, name);
    CREATE TABLE collections (
        collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, libraryID, key
    );
    CREATE TABLE collectionItems (collectionID, itemID);
    CREATE TABLE deletedCollections (collectionID);
    CREATE TABLE items (itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key);
    CREATE TABLE deletedItems (itemID);
    CREATE TABLE retractedItems (itemID);
    CREATE TABLE itemTypes (itemTypeID INTEGER PRIMARY KEY, typeName);
    CREATE TABLE itemData (itemID, fieldID, valueID);
    CREATE TABLE fields (fieldID INTEGER PRIMARY KEY, fieldName);
    CREATE TABLE itemDataValues (valueID INTEGER PRIMARY KEY, value);
    CREATE TABLE itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
    CREATE TABLE creators (creatorID INTEGER PRIMARY KEY, firstName, lastName);
    CREATE TABLE creatorTypes (creatorTypeID INTEGER PRIMARY KEY, creatorType);
    CREATE TABLE itemTags (itemID, tagID, type);
    CREATE TABLE tags (tagID INTEGER PRIMARY KEY, name);
"""


def write_database(zotero, path):
    """Returns the connection, which holds the file locked as a running Zotero does until it is closed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path)
    database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;" + TABLES)
    if zotero.version >= 10:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0")

    def insert(table, *values):
        return database.execute(
            f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values
        ).lastrowid

    for address, name in zotero.libraries.items():
        number = insert("libraries", None, "user" if address == USER else "group")
        if address != USER:
            insert("groups", int(address.removeprefix("groups/")), number, name)
    insert("libraries", None, "feed")
    numbers = {}
    for key, each in zotero.collections.items():
        parent, library = numbers.get(each["parentCollection"]), zotero.library_id(each["library"])
        numbers[key] = insert("collections", None, each["name"], parent, library, key)
        if each.get("deleted"):
            insert("deletedCollections", numbers[key])
    for key, item in zotero.items.items():
        number = insert(
            "items",
            None,
            insert("itemTypes", None, item["itemType"]),
            zotero.library_id(item["library"]),
            key,
        )
        for collection in item["collections"]:
            insert("collectionItems", numbers[collection], number)
        _write_parts(insert, number, zotero.public(item)["data"])
        for state in {"deleted", "retracted"} & {*item}:
            insert(f"{state}Items", number)
    database.commit()
    return database


def _write_parts(insert, number, item):
    for name, value in item.items():
        if isinstance(value, str) and name not in ("key", "itemType"):
            insert("itemData", number, insert("fields", None, name), insert("itemDataValues", None, value))
    for order, creator in reversed(list(enumerate(item["creators"]))):
        person = insert(
            "creators", None, creator.get("firstName", ""), creator.get("lastName") or creator["name"]
        )
        insert("itemCreators", number, person, insert("creatorTypes", None, creator["creatorType"]), order)
    for tag in item["tags"]:
        insert("itemTags", number, insert("tags", None, tag["tag"]), tag.get("type", 0))
