"""The one reader of users' tables: CSV and its kin, Excel and Parquet."""
