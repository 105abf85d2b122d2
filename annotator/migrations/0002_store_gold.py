import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotator', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='NovelTally',
            fields=[
                ('novel', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotator.novel')),
                ('stamp', models.CharField(blank=True, max_length=64)),
                ('summary', models.TextField(default='{}')),
                ('people', models.TextField(default='[]')),
                ('identities', models.TextField(default='{}')),
            ],
        ),
        migrations.RemoveField(
            model_name='tally',
            name='novel',
        ),
        migrations.RemoveField(
            model_name='round',
            name='blind',
        ),
        migrations.AddField(
            model_name='assignment',
            name='in_round',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='round',
            name='revealed',
            field=models.TextField(default=''),
        ),
        migrations.AlterField(
            model_name='edit',
            name='by',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='edit',
            name='step',
            field=models.CharField(choices=[('do', 'Do'), ('undo', 'Undo'), ('redo', 'Redo'), ('fixed', 'Fixed')], default='do', max_length=5),
        ),
        migrations.AlterField(
            model_name='loggedchange',
            name='key',
            field=models.CharField(db_index=True, max_length=100),
        ),
        migrations.CreateModel(
            name='BlindAnswers',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(max_length=250)),
                ('chapters', models.JSONField()),
                ('finished', models.BooleanField()),
                ('annotations', models.TextField()),
                ('persons', models.JSONField()),
                ('stored_at', models.DateTimeField(auto_now_add=True)),
                ('layer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='blind_answers', to='annotator.layer')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='ChapterTally',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chapter', models.PositiveIntegerField()),
                ('stamp', models.CharField(blank=True, max_length=64)),
                ('counts', models.TextField()),
                ('novel', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='chapter_tallies', to='annotator.novel')),
            ],
            options={
                'ordering': ['chapter'],
            },
        ),
        migrations.CreateModel(
            name='Coverage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chapter', models.PositiveIntegerField()),
                ('given', models.TextField(blank=True)),
                ('unaided', models.BooleanField(default=False)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('blind', models.BooleanField(default=True)),
                ('layer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='coverage', to='annotator.layer')),
            ],
            options={
                'ordering': ['chapter'],
            },
        ),
        migrations.CreateModel(
            name='Exposure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chapters', models.JSONField()),
                ('novel', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exposures', to='annotator.novel')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='GoldRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.CharField(blank=True, max_length=36)),
                ('value', models.TextField()),
                ('key', models.CharField(max_length=100)),
                ('start', models.PositiveIntegerField(null=True)),
                ('end', models.PositiveIntegerField(null=True)),
                ('layer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='records', to='annotator.layer')),
            ],
        ),
        migrations.CreateModel(
            name='RoundDispute',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('entry', models.TextField()),
                ('answers', models.TextField()),
                ('round', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revealed_disputes', to='annotator.round')),
            ],
            options={
                'ordering': ['start'],
            },
        ),
        migrations.CreateModel(
            name='StoredCase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('chapter', models.PositiveIntegerField()),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('outcome', models.CharField(max_length=10)),
                ('is_dispute', models.BooleanField()),
                ('confidence', models.FloatField(null=True)),
                ('entry', models.TextField()),
                ('novel', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='annotator.novel')),
            ],
            options={
                'ordering': ['start'],
            },
        ),
        migrations.DeleteModel(
            name='Tally',
        ),
        migrations.AddConstraint(
            model_name='chaptertally',
            constraint=models.UniqueConstraint(fields=('novel', 'chapter'), name='one_tally_a_chapter'),
        ),
        migrations.AddConstraint(
            model_name='coverage',
            constraint=models.UniqueConstraint(fields=('layer', 'chapter'), name='covered_once'),
        ),
        migrations.AddIndex(
            model_name='goldrecord',
            index=models.Index(fields=['layer', 'start', 'end'], name='record_order'),
        ),
        migrations.AddConstraint(
            model_name='goldrecord',
            constraint=models.UniqueConstraint(fields=('layer', 'key'), name='record_keys_differ'),
        ),
        migrations.AddIndex(
            model_name='storedcase',
            index=models.Index(fields=['novel', 'start', 'end'], name='case_order'),
        ),
    ]
